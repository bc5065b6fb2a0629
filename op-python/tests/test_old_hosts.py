"""A host that is too old is told so. These are small stand-ins, so neither need be installed."""

from conftest import compile_c, run_python


def test_pytorch(tmp_path):
    version = "unsigned long aoti_torch_abi_version() { return 2ul << 56 | 10ul << 48; }"
    compile_c(version, tmp_path / "libtorch_cpu.so")
    (tmp_path / "torch.py").write_text(
        "import ctypes\nctypes.CDLL('./libtorch_cpu.so')\nTensor = dtype = object"
    )
    program = """
        try:
            import sample_ops.torch
        except ImportError as error:
            print(error)
    """
    assert run_python(program, cwd=tmp_path) == [
        "sample_ops: the ops need PyTorch 2.11 or later, and this one is 2.10"
    ]


def test_onnx_runtime(tmp_path):
    runtime = """
        #include <string.h>
        static void *new_status(int code, const char *message) { return strdup(message); }
        static void *table[] = {new_status};
        static void *get_table(unsigned version) { return version <= 24 ? table : 0; }
        static const char *release(void) { return "1.24.2"; }
        void *base[] = {get_table, release};
    """
    compile_c(runtime, tmp_path / "runtime.so")
    program = """
        import ctypes, sample_ops.onnx
        base = ctypes.c_void_p.in_dll(ctypes.CDLL("./runtime.so"), "base")
        register = ctypes.CDLL(sample_ops.onnx.library_path()).RegisterCustomOps
        register.restype = ctypes.c_char_p
        print(register(None, ctypes.byref(base)).decode())
    """
    assert run_python(program, cwd=tmp_path) == [
        "the ops need ONNX Runtime 1.25 or later, and this one is 1.24.2"
    ]
