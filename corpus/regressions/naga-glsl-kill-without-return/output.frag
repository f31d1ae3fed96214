#version 450 core

uvec2 f1_() {
    discard;
}

void function() {
    uvec2 _e0 = f1_();
    discard;
}

void main() {
    function();
}

