# shellcheck disable=SC2016
load helpers

@test "the target is centred, unless told not to" {
    table 'x .y' '0 100' '1 101' '2 102' > in.tsv
    near "$(kp krr --gamma 0.5 --lambda 1 < in.tsv | keep x 1 | values .pred)" 101 1e-12
    near "$(table 'x .y' '0 100' | kp krr --no-center | values .pred)" 50 1e-12
}

# With one train row, y = 1 and λ = 0, the prediction is the kernel value.
kernel_value() {
    table 'x .y .set' "$1 1 train" "$2 1 test" | kp krr --lambda 0 --no-center "${@:3}" | keep .set test | values .pred
}

@test "kernels are accurate far from the origin" {
    near "$(kernel_value 1700000000 1700000001 --gamma 0.5)" 0.606531 1e-6
    near "$(kernel_value 1700000000 1700000001 --lengthscale 1)" 0.606531 1e-6
}

@test "Matérn kernels are finite between points that nearly coincide" {
    near "$(kernel_value 0.3 0.300000001 --kernel matern12 --gamma 0.5)" 0.999999999 1e-15
    for kernel in matern32 matern52; do near "$(kernel_value 0.3 0.300000001 --kernel $kernel --gamma 0.5)" 1 1e-15; done
}

@test "the default gamma is one over features times variance" {
    table 'a b .y' '0 2 1' '4 6 2' | kp krr --report report.tsv > /dev/null
    near "$(fact gamma < report.tsv)" 0.1 1e-15
}

@test "the iterative solver agrees with the direct one, for every kernel" {
    quantities 1200 > in.tsv
    for kernel in rbf linear poly matern12 matern32 matern52; do
        kp krr --kernel $kernel --lambda 0.1 --solver direct < in.tsv > direct.tsv
        kp krr --kernel $kernel --lambda 0.1 --solver iterative --report report.tsv < in.tsv > iterative.tsv
        agree .pred direct.tsv iterative.tsv 1e-6
        between "$(fact residual < report.tsv)" 0 1e-8
    done
}

@test "it iterates on many rows, and a failure to converge is never silent" {
    quantities 4500 > in.tsv
    kp krr --report report.tsv < in.tsv > /dev/null
    equal "$(fact solver < report.tsv)" iterative
    refuses 1 'did not converge' kp krr --kernel matern12 --solver iterative --max-iterations 2 < in.tsv
    says 'solving directly' kp krr --kernel matern12 --max-iterations 2 --report report.tsv < in.tsv > /dev/null
    between "$(fact residual < report.tsv)" 0 1e-12
}

@test "a grid from shared work equals one from separate fits" {
    quantities 1000 > in.tsv
    kp krr --gamma 0.05,0.3 --lambda 0.01,1 --grid shared.tsv < in.tsv > /dev/null
    kp krr --gamma 0.05,0.3 --lambda 0.01,1 --grid apart.tsv --solver direct < in.tsv > /dev/null
    agree cv_rmse shared.tsv apart.tsv 1e-7
}

@test "--centers approaches the exact fit" {
    quantities 600 > in.tsv
    kp krr --lambda 0.1 < in.tsv > exact.tsv
    last=100
    for centers in 20 100 300 420; do
        kp krr --lambda 0.1 --centers $centers < in.tsv | pick .pred | paste - <(pick .pred=.y < exact.tsv) | kp score > gap.tsv
        between "$(fact rmse < gap.tsv)" 0 "$last / 2"
        last=$(fact rmse < gap.tsv)
    done
    between "$last" 0 1e-8
}

@test "--centers is stable when centres nearly coincide and the ridge is faint" {
    kp synth sine --rows 300 | awk -v OFMT=%.17g -v OFS='\t' 'NR > 1 { print $1 + 1e-9, $2 } 1' > in.tsv
    kp krr --gamma 0.5 --lambda 1e-5 < in.tsv > exact.tsv
    kp krr --gamma 0.5 --lambda 1e-5 --centers 600 --report report.tsv < in.tsv > centers.tsv
    agree .pred exact.tsv centers.tsv 1e-4
    between "$(fact centers_kept < report.tsv)" 10 60
}

@test "--centers gives the same fit by conjugate gradients, on sorted rows of uneven weight" {
    kp synth friedman --rows 3000 | sort -g | edit '{ print $0, NR == 1 ? "w" : NR % 500 ? 1 : 300 }' > in.tsv
    for flag in --quiet --no-center; do
        kp krr --centers 60 --lambda 0.01 --weight w $flag --solver direct < in.tsv > direct.tsv
        kp krr --centers 60 --lambda 0.01 --weight w $flag --solver iterative --report fit.tsv < in.tsv > iterative.tsv
        agree .pred direct.tsv iterative.tsv 1e-6
        between "$(fact iterations < fit.tsv)" 3 25
    done
    refuses 1 'did not converge.*after 2 iterations' kp krr --centers 60 --solver iterative --max-iterations 2 < in.tsv
}

@test "--centers tunes a list of lambda as separate fits would" {
    quantities | kp split --folds 3 > in.tsv
    kp krr --kernel linear --lambda 0.1,30 --centers 50 --cv 3 --grid centers.tsv < in.tsv > a.tsv
    kp krr --kernel linear --lambda 0.1,30 --cv 3 --grid exact.tsv < in.tsv > b.tsv
    agree cv_rmse centers.tsv exact.tsv 1e-9
    agree .pred a.tsv b.tsv 1e-9
}

@test "--signed makes a classifier of text labels" {
    classes 600 | sed 's/\t0\t/\tno\t/; s/\t1\t/\tyes\t/' > in.tsv
    refuses 1 'need --signed' kp krr < in.tsv
    between "$(kp krr --signed --gamma 1 --centers 50 < in.tsv | kp score | fact accuracy)" 0.9 0.99
}

@test "a grid goes on past a combination that cannot be fitted, and fails if all do" {
    quantities | awk -v OFS='\t' 'NR > 1 { $1 *= 1e100 } 1' > in.tsv
    says '1 of the 2 combinations could not be fitted.*overflows' kp krr --kernel poly --gamma 1,1e-200 --grid grid.tsv < in.tsv > tuned.tsv
    equal "$(keep gamma 1 < grid.tsv | values cv_rmse)" NaN
    kp krr --kernel poly --gamma 1e-200 < in.tsv | cmp - tuned.tsv
    refuses 1 'overflows.*standardize' kp krr --kernel poly --gamma 1,2 < in.tsv
}

@test "kernels that run side by side give the grid and the winner that they give in turn" {
    quantities 1000 > in.tsv
    kp krr --gamma 0.3,0.02,1,0.1 --lambda 0.01,1 --cv 5 --grid four.tsv --threads 4 < in.tsv > in-turn.tsv
    kp krr --gamma 0.3,0.02,1,0.1 --lambda 0.01,1 --cv 5 --grid three.tsv --threads 3 < in.tsv > beside.tsv
    same_table four.tsv three.tsv 1e-7
    agree .cv <(keep .set train < beside.tsv) <(keep .set train < in-turn.tsv) 1e-6
    agree .pred beside.tsv in-turn.tsv 1e-9
    kp krr --gamma 0.3,0.02,1,0.1 --lambda 0.01,1 --cv 5 --threads 1 < in.tsv | values .cv | cmp - <(values .cv < beside.tsv)
    # Each of these gammas leaves the kernel a diagonal, so their scores tie.
    kp krr --gamma 1e6,1e7,1e8,1e9 --threads 3 --report fit.tsv < in.tsv > /dev/null
    equal "$(fact gamma < fit.tsv)" 1000000
}

@test "a grid's warnings come in its own order" {
    quantities 300 > in.tsv
    for gamma in 0.1 0.2 0.3 0.4; do
        says jitter kp krr --kernel poly --gamma $gamma --lambda 0 --cv 5 --threads 2 < in.tsv > /dev/null
        sed -n '/jitter/{p;q}' said.err
    done > first-of-each
    says jitter kp krr --kernel poly --gamma 0.1,0.2,0.3,0.4 --lambda 0 --threads 2 < in.tsv > /dev/null
    grep -Fxf first-of-each said.err | cmp - first-of-each
}

@test "--no-center keeps a linear kernel's origin at 0" {
    # x (z . y) / (z . z + 1), for the train values z
    near "$(table 'x .y' '100 1' '101 1' | kp krr --no-center --kernel linear 2> /dev/null | values .pred)" '0.994951 1.004901' 1e-6
}
