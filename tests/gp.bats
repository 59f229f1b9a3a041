load helpers

@test "krr and gp --fixed agree to 1e-12, for every kernel" {
    quantities 400 > in.tsv
    for kernel in rbf linear poly matern12 matern32 matern52; do
        kp krr --kernel $kernel --gamma 0.1 --lambda 0.3 < in.tsv > krr.tsv
        kp gp --fixed --kernel $kernel --gamma 0.1 --noise 0.3 < in.tsv > gp.tsv
        agree .pred krr.tsv gp.tsv 1e-12
    done
}

@test "two far-apart points have the closed-form mean, sd and likelihood" {
    # Each stands alone, with prior variance 3 and noise 1, and the target's sd is 2.
    table 'x .y .set' '0 -2 train' '100 2 train' '50 0 test' > in.tsv
    kp gp --fixed --gamma 1 --variance 3 --noise 1 --report report.tsv < in.tsv > out.tsv
    near "$(values .pred < out.tsv) $(values .sd < out.tsv)" '-1.5 1.5 0 2.645751 2.645751 4' 1e-6
    near "$(fact log_likelihood < report.tsv)" -3.474171 1e-6
    near "$(kp gp --fixed --gamma 1 --variance 3 --noise 1 --latent < in.tsv | values .sd)" '1.732051 1.732051 3.464102' 1e-6
}

@test "repeated rows without noise get a reported jitter" {
    table 'x .y' '0 1' '0 3' '1 5' | says jitter kp gp --fixed --noise 0 --report report.tsv > out.tsv
    near "$(values .pred < out.tsv)" '2 2 5' 1e-3
    between "$(fact jitter < report.tsv)" 1e-12 1e-4
}

@test "no variance is negative when the system is nearly singular" {
    table 'x .y' '0 0' '1 1' '2 4' '3 9' '4 16' | kp gp --fixed --lengthscale 10 --noise 1e-10 --latent > out.tsv
    for sd in $(values .sd < out.tsv); do between "$sd" 0 1e-3; done
}

@test "the fit does not depend on the features' units" {
    for scale in 1 1000; do
        { table 'x .y' && seq 0 7 | awk -v scale=$scale '{ print $1 * scale "\t" sin($1 / 2) }'; } | kp gp > $scale.tsv
    done
    agree .pred 1.tsv 1000.tsv 1e-6
    agree .sd 1.tsv 1000.tsv 1e-6
    near "$(values .pred < 1.tsv)" "$(values .y < 1.tsv)" 1e-3
}

@test "the search ends at a peak of the likelihood, for every kernel" {
    quantities > in.tsv
    for kernel in rbf linear poly matern12 matern32 matern52; do
        kp gp --kernel $kernel --report best.tsv < in.tsv > /dev/null
        for factor in 0.7 1.4; do
            kp gp --kernel $kernel --fixed --gamma "$(fact gamma < best.tsv || echo 1)" --noise "$(fact noise < best.tsv)" \
                --variance "$(awk "BEGIN { print $factor * $(fact variance < best.tsv) }")" --report near.tsv < in.tsv > /dev/null
            between "$(fact log_likelihood < near.tsv)" -1e9 "$(fact log_likelihood < best.tsv)"
        done
    done
}

@test "--ard gives the features that do not matter the longest scales, and an honest band" {
    kp synth friedman --rows 900 --features 7 | kp split | kp gp --ard --report report.tsv | kp score > scores.tsv
    equal "$(grep ^lengthscale: report.tsv | sort -k 2,2g | tail -n 2 | cut -f 1 | sort | xargs)" 'lengthscale:x6 lengthscale:x7'
    between "$(fact rmse < scores.tsv)" 0.85 1.15
    between "$(fact coverage95 < scores.tsv)" 0.91 0.99
}

@test "it finds structure that is too fine for a small sample to show" {
    kp synth sine --rows 2000 --noise 0.1 | awk -v OFS='\t' 'NR > 1 { $2 += sin(50 * $1) } 1' | kp split |
        kp gp --mean-only | kp score > scores.tsv
    between "$(fact rmse < scores.tsv)" 0.09 0.2
}

@test "on many rows the report says that the likelihood is an approximation" {
    kp synth sine --rows 3100 | kp gp --ard --mean-only --report report.tsv > out.tsv
    equal "$(fact log_likelihood_kind < report.tsv)" block-approximation
    near "$(kp score < out.tsv | fact rmse)" 0.2 0.01
}

@test "a lone point's Laplace mode solves f = v(1 - sigmoid f), and .prob is averaged" {
    # With v = 2 the mode is 0.674832 and the variance 1.38204; the mean sigmoid is by quadrature.
    table 'x .y' '0 0' '100 1' | kp gp --classify --fixed --gamma 1 --variance 2 > out.tsv
    near "$(values .pred < out.tsv)" '-0.674832 0.674832' 1e-6
    near "$(values .prob < out.tsv)" '0.370511 0.629489' 1e-6
}

@test "a loaded model refuses an output that it cannot give" {
    classes 40 > in.tsv
    for case in '--classify|latent' '--likelihood poisson|latent' '--mean-only|latent' '--neighbors 5|terms' '--kernel auto|terms' '--kernel auto --classify|latent'; do
        read -ra words <<< "${case%|*}"
        kp gp "${words[@]}" --save model < in.tsv > /dev/null
        refuses 1 "has no ${case#*|}" kp gp --load model "--${case#*|}" < in.tsv
    done
}

@test "--cv loo searches once, and leaves the fit as it is without" {
    quantities > in.tsv
    for flags in --ard '--neighbors 10'; do
        same_output "kp gp $flags --report plain.tsv < in.tsv | pick .pred .sd" "kp gp $flags --cv loo --report loo.tsv < in.tsv | pick .pred .sd"
        equal "$(fact evaluations < loo.tsv)" "$(fact evaluations < plain.tsv)"
    done
}
