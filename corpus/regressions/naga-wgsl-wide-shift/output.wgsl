fn function_() {
    var local: u64;

    local = (4lu << bitcast<u64>(4lu));
    return;
}

@compute @workgroup_size(1, 1, 1) 
fn main() {
    function_();
}
