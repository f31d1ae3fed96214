fn function_() -> vec2<u32> {
    var local: u32;

    return vec2<u32>();
    switch bitcast<i32>(7u) {
        default: {
            return vec2<u32>();
        }
    }
    return vec2<u32>();
    local = 7u;
}

fn function_1() {
    let _e2 = function_();
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_1();
}
