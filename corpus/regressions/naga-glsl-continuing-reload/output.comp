#version 450 core
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct type_1 {
    uint member;
};
layout(set=0, binding=1, std430) buffer type_1_block_0Compute { type_1 _group_0_binding_1_cs; };


void function() {
    uint phi_14_ = 0u;
    phi_14_ = 0u;
    bool loop_init = true;
    while(true) {
        if (!loop_init) {
            phi_14_ = 1u;
            if ((phi_14_ >= 1u)) {
                break;
            }
        }
        loop_init = false;
        uint _e4 = phi_14_;
        _group_0_binding_1_cs.member = _e4;
        continue;
    }
    return;
}

void main() {
    function();
}

