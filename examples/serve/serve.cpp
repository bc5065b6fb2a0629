// Runs a model that AOTInductor has packaged: serve LIBRARY PACKAGE ROWS COLUMNS
#include <dlfcn.h>
#include <torch/csrc/inductor/aoti_package/model_package_loader.h>

#include <ATen/ATen.h>
#include <iostream>

int main(int count, char **args) try {
    if (count != 5) throw std::runtime_error("usage: serve LIBRARY PACKAGE ROWS COLUMNS");
    // Loading the library defines its ops.
    if (!dlopen(args[1], RTLD_NOW)) throw std::runtime_error(dlerror());
    torch::inductor::AOTIModelPackageLoader model(args[2]);

    int64_t rows = std::stoi(args[3]), columns = std::stoi(args[4]);
    at::Tensor x = at::arange(rows * columns).sin().view({rows, columns});
    at::manual_seed(0);
    for (const at::Tensor &output : model.run({x})) {
        at::Tensor values = output.flatten();
        for (int64_t i = 0; i < values.numel(); i++) std::cout << values[i].item<double>() << ' ';
        std::cout << '\n';
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
