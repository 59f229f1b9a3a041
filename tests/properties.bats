# Numerical properties of the library, which the programs in unit/ check.
load helpers

@test "numbers read as strtod reads them, and print so as to read back" {
    unit numbers
}

@test "kernels match the textbook in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit kernels; done
}

@test "thin products and the softmax match plain loops in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit products; done
}

@test "plain decimals read as strtod reads them in every instruction set" {
    for level in baseline avx2 best; do KP_SIMD=$level unit decimals; done
}

@test "no index overflows from 46,341 rows" {
    unit indices
}

@test "a column's fences are those of its distinct values" {
    unit robust
}

@test "SVM and linear solutions meet their optimality conditions" {
    for level in baseline avx2 best; do KP_SIMD=$level unit optimality; done
}

@test "gradients match finite differences, on every leaf and on random trees" {
    unit gradients
}

@test "no random eta and f violate a calibration bound" {
    unit bounds
}

@test "target means leak no target, and a bag of trees finds a pair of categories and knows its error" {
    unit bags
}
