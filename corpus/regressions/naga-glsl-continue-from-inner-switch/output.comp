#version 450 core
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require
layout(local_size_x = 1, local_size_y = 1, local_size_z = 1) in;

struct type_1 {
    uint member;
};
layout(set=0, binding=1, std430) buffer type_1_block_0Compute { type_1 _group_0_binding_1_cs; };


void function() {
    uint local = 0u;
    local = 1u;
    while(true) {
        uint _e4 = local;
        _group_0_binding_1_cs.member = _e4;
        local = 0u;
        bool should_continue = false;
        do {
            switch(int(_e4)) {
                case 0: {
                    break;
                }
                default: {
                    should_continue = true;
                    break;
                }
            }
            return;
        } while(false);
        if (should_continue) {
            continue;
        }
        return;
    }
    return;
}

void main() {
    function();
}

