# gp --kernel auto: the parts that it stacks, and how hard it tries.
# shellcheck disable=SC2016
load helpers

auto() {
    kp gp --kernel auto "$@"
}

rmse() {
    kp score | fact rmse
}

# parts: those with a weight, in the report on stdin.
parts() {
    sed -n 's/^weight:\([a-z]*\).*/\1/p' | paste -sd ' '
}

# drawn ROWS TEST PROGRAM: a split table. The awk program sets y from the uniform a, b, c and e.
drawn() {
    kp synth friedman --rows "$1" --features 5 | edit 'NR == 1 { print "a", "b", "c", ".y"; next }
        { a = $1; b = $2; c = $3; e = $4 - 0.5; '"$3"'; print a, b, c, y }' | kp split --test "$2"
}

@test "a design without noise gets the smooth GP, which matches a plain Matérn 5/2" {
    kp synth friedman --rows 400 --features 5 |
        edit 'NR > 1 { $6 = 10 * sin(3.14159265 * $1 * $2) + 20 * ($3 - 0.5) ^ 2 + 10 * $4 + 5 * $5 } 1' | kp split --test 0.75 > in.tsv
    auto --report report --save model < in.tsv > out.tsv
    between "$(fact weight:smooth < report)" 0.8 1
    between "$(rmse < out.tsv)" 0 "1.15 * $(kp gp --kernel matern52 --ard < in.tsv | rmse)"
    between "$(kp score < out.tsv | fact coverage95)" 0.85 1
    kp gp --load model < in.tsv | cmp - out.tsv
}

@test "between the levels of a factorial design, the smooth GP predicts, and its band holds" {
    drawn 425 0.5 'if (NR <= 126) { a = NR % 5 / 4; b = int(NR / 5) % 5 / 4; c = int(NR / 25) % 5 / 4 } y = sin(3 * a) + b * b + a * c' |
        edit 'NR > 1 { $5 = NR <= 126 ? "train" : "test" } 1' > in.tsv
    auto --save model < in.tsv > out.tsv
    between "$(rmse < out.tsv)" 0 "$(kp gp --kernel matern52 --ard < in.tsv | rmse)"
    between "$(kp score < out.tsv | fact coverage95)" 0.85 1
    kp gp --load model < in.tsv | cmp - out.tsv
}

@test "a smooth table keeps double precision on many rows" {
    unsanitized
    between "$(drawn 1700 0.1 'y = sin(3 * a + b) * exp(c)' | auto --kernels-only | rmse)" 0 0.0005 # single precision has 0.001
}

@test "a few rows of a class, or a few that bear all the weight, are too few to weigh the parts" {
    drawn 260 0.2 'y = a > 0.98' | auto --classify --report report > /dev/null
    equal "$(parts < report)" rough
    drawn 400 0.5 'y = a + e > 0.5; c = exp(60 * c)' | auto --classify --weight c --report report > /dev/null
    equal "$(parts < report)" rough
}

@test "networks help with a slanted step, and one file holds the whole" {
    unsanitized
    drawn 1000 0.5 'y = (a + b > 2 * c) + e / 4' > in.tsv
    auto --report report --save model < in.tsv > out.tsv
    auto --kernels-only --report alone < in.tsv > alone.tsv
    equal "$(parts < alone)" rough
    between "$(fact weight:networks < report)" 0.1 1
    between "$(rmse < out.tsv)" 0.07 "0.95 * $(rmse < alone.tsv)"
    between "$(kp score < out.tsv | fact coverage95)" 0.9 0.99
    kp gp --load model --save again < in.tsv | cmp - out.tsv
    cmp model again
}

@test "the weights are those of held-out rows, so a part that learns noise by heart gains nothing" {
    unsanitized
    drawn 700 0.55 'y = e' | auto > out.tsv
    between "$(rmse < out.tsv)" 0.27 0.3 # the noise has 0.289
    drawn 700 0.55 'y = e > 0' | auto --classify > out.tsv
    between "$(kp score < out.tsv | fact logloss)" 0.68 0.71
}

@test "with a few groups, every holdout has its network" {
    unsanitized
    kp synth friedman --rows 4200 --features 5 | edit '{ print NR == 1 ? ".id" : NR % 20, $0 }' | kp split --group .id --test 0.1 | auto > out.tsv
    between "$(rmse < out.tsv)" 0.9 1.15
}

@test "a new copy of a train row gets that row's target, if copies agree" {
    # A third of the rows come again, with the same noise or with fresh noise.
    copied() {
        drawn 450 0.3 'if (NR % 3 == 0) { a = u; b = v; c = w; e = '"$1"' } u = a; v = b; w = c; last = e; y = a + 2 * e' | auto |
            edit 'NR == 1 { print; next } { row[NR] = $0; key[NR] = $1; seen[$1] += $5 == "train" } END { for (i = 2; i <= NR; i++) if (seen[key[i]]) print row[i] }'
    }
    between "$(copied last | rmse)" 0 0.1
    between "$(copied e | rmse)" 0.5 0.66 # the noise has 0.577, and a copy's own target would have 0.816
}

@test "more effort is more members, and other kernels take none" {
    drawn 70 0.5 'y = a + e / 9' > in.tsv
    for effort in 1 2 3; do
        between "$(auto --effort $effort --report report < in.tsv | rmse)" 0.02 0.05
        members[effort]=$(fact members < report)
    done
    ((members[1] < members[2] && members[2] < members[3]))
    refuses 2 'effort' auto --effort 4 < /dev/null
    refuses 2 'need --kernel auto' kp gp --effort 2 < /dev/null
    refuses 2 'need --kernel auto' kp gp --kernels-only < /dev/null
}

@test "16 threads divide the work more finely, and give as good a fit, the same each time" {
    unsanitized
    kp synth friedman --rows 3600 --features 5 | kp split --test 0.25 > in.tsv
    same_output 'OMP_WAIT_POLICY=passive auto --threads 16 < in.tsv' 'OMP_WAIT_POLICY=passive auto --threads 16 < in.tsv | tee many.tsv'
    between "$(rmse < many.tsv)" 0.93 1.07 # the noise has an sd of 1
}
