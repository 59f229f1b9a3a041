# gp --kernel auto on a table as it was typed, with its text, gaps and dates.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# sales ROWS: the price is 10 more in York, 5 more at weekends, and 8 less where the area is unknown.
sales() {
    seq 0 $(($1 - 1)) | sed 's/.*/2024-01-01 + & days/' | date -uf - '+%F %u' | awk -v OFS='\t' '
        BEGIN { print "town", "area", "sold", "ref", "price"; split("York Leeds Leeds Bath NA", towns, " ") }
        {
            town = towns[1 + NR % 5]
            area = NR % 6 ? NR * 37 % 41 / 10 : "NA"
            print town, area, $1, "H" NR, 10 * (town == "York") + 5 * ($2 > 5) + (area == "NA" ? -8 : area) + NR * 13 % 11 / 50
        }'
}

auto() {
    kp gp --kernel auto "$@"
}

@test "a model that takes categories gets codes, marks and a calendar" {
    unit training
}

@test "text, gaps and weekdays are learned with no encode, and the columns stay as typed" {
    sales 120 | kp split --target price > in.tsv
    says "'ref' looks like a row id" auto --save model < in.tsv > out.tsv
    cut -f 1-6 out.tsv | cmp - in.tsv
    between "$(kp score < out.tsv | fact rmse)" 0 1 # the price's sd is 6
    is_silent kp gp --load model < in.tsv | cmp - out.tsv
    cut -f 1-3 in.tsv | sed '1s/town/Town/; s/York/york/' | is_silent kp gp --load model > new.tsv
    agree .pred out.tsv new.tsv 0
}

@test "the test rows' levels, gaps and dates do not change the fit" {
    sales 60 | kp split --target price > in.tsv
    edit '$6 == "test" { $1 = "Hull"; $2 = "NA"; $3 = "1990-05-05T10:00" } 1' in.tsv > other.tsv
    auto --save a < in.tsv > /dev/null
    says "'town': 18 rows have an unseen level.*predicted as a new level" auto --save b < other.tsv > /dev/null
    cmp a b
}

@test "thousands of levels are one feature, and ids that repeat are kept" {
    seq 5000 | edit 'BEGIN { print "driver_id", ".y", ".set" } { print "Driver " ($1 <= 120 ? $1 % 90 : $1), $1 % 90 % 7, $1 <= 120 ? "train" : "test" }' > in.tsv
    says '4880 rows have an unseen level' auto --save model < in.tsv > out.tsv
    equal "$(grep -c '^features.1.driver_id$' model)" 2
    equal "$(keep .set test < out.tsv | pick .pred | sort -u | wc -l)" 2 # the header, and one prediction for all
    { table 'c .y' && seq 30 | sed 's/.*/H&\t&/'; } > ids.tsv
    run -1 auto < ids.tsv
    [[ $output == *'no feature is left'* ]]
}

@test "predict reads the user's own file, and marks what the train rows lacked" {
    sales 60 | sed 's/^NA/Ely/' | kp fit --target price --save model gp --kernel auto --cv 3 'then' conformal > fitted.tsv
    table 'town area sold' 'York 2 2024-01-10' 'Hull 2 2024-01-10' 'NA 2 2024-01-10' 'York NA 2024-01-10' 'York 900 2024-01-10' \
        'York 2 NA' 'York 2 2031-01-01' > new.tsv
    says "'town': 1 row has an unseen level, 'Hull'.*new level; a gap gets the mix" kp predict --load model < new.tsv > out.tsv
    equal "$(pick .caution < out.tsv | paste -sd ,)" '.caution,,town:unseen,town:missing,,area:out-of-range,sold:missing,sold:out-of-range'
    near "$(sed -n '1p; 2p; 4p' out.tsv | values .pred)" '12.1 4.1' 1 # a fifth of the sales were in York
    same_output "head -n 2 new.tsv | sed 's|2024-01-10|10/01/2024|' | kp predict --load model --date-format %d/%m/%Y | pick .pred" \
        'head -n 2 out.tsv | pick .pred' 1e-4
    kp explain --load model --set all < <(sales 60 | sed 's/^NA/Ely/') > importance.tsv
    equal "$(pick feature < importance.tsv | sort | xargs)" 'area feature sold town'
    equal "$(sales 60 | kp explain --load model --set all --effect town | values value)" 'Bath Leeds York NA'
}

@test "a loaded learner warns of unusual cells by the user's names, and refuses what it cannot read" {
    sales 40 | auto --target price --ignore ref --save model > /dev/null
    table 'town area sold' 'Hull 2 2031-01-01' | says "'sold': 1 row has a value far outside.*2024-01-01 to 2024-02-09" kp gp --load model
    grep "'town': 1 row has an unseen level" said.err
    table 'town area sold' 'York big 2024-01-10' | refuses 1 "line 2, column 'area': 'big'" kp gp --load model
    table 'town area sold' 'York 2 10/01/2024' > new.tsv
    refuses 1 "line 2, column 'sold'.*--date-format" kp gp --load model < new.tsv
    is_silent kp gp --load model --date-format %d/%m/%Y < new.tsv
    table 'town area' 'York 2' | refuses 1 "no column 'sold'" kp gp --load model
}

@test "--categorical and --date-format are for the automatic kernel alone" {
    sales 40 | cut -f 1-3,5 > iso.tsv
    sed -E 's|([0-9]{4})-(..)-(..)|\3/\2/\1|' iso.tsv > in.tsv
    refuses 1 "line 2, column 'sold'.*--date-format" auto --target price < in.tsv
    same_output 'auto --target price --date-format %d/%m/%Y < in.tsv | pick .pred' 'auto --target price < iso.tsv | pick .pred'
    auto --target price --categorical sold --save model < in.tsv > /dev/null
    grep -q '^levels.40.01/01/2024' model
    refuses 2 'give --categorical to encode' kp gp --categorical sold < in.tsv
}

@test "it blends with a learner that needs encode, under fit --cv, weights and groups" {
    sales 60 | edit '{ $4 = NR == 1 ? "w" : 1 + NR % 2; $5 = NR == 1 ? $5 : $5 > 4 ? "dear" : "cheap"; print $0, NR == 1 ? "street" : int(NR / 3) }' |
        kp split --target price --group street --ignore w,street > in.tsv
    kp fit --cv 2 --save model gp --kernel auto --classify --balanced --weight w --cv 2 --as gp 'then' encode --calendar 'then' \
        linear --loss logistic --cv 2 --as line 'then' blend < in.tsv > out.tsv
    between "$(kp score --cv < out.tsv | fact auc)" 0.75 1
    cut -f 1-3 in.tsv | kp predict --load model > new.tsv
    agree .prob out.tsv new.tsv 1e-6
}

@test "a stage before it must be the one that it was fitted after" {
    sales 40 | cut -f 1,2,5 > in.tsv
    kp encode --target price --save encode.model < in.tsv > /dev/null
    auto --target price --save gp.model < in.tsv > /dev/null
    cat encode.model gp.model > joined
    refuses 1 "was not fitted on the output of stage 1, encode, which has no column 'town'" kp predict --load joined < in.tsv
}

@test "a study keeps many levels for every model, and its models read the user's file" {
    unsanitized
    seq 2400 | edit 'BEGIN { print "a", "b", "x", "y" } { a = $1 % 601; b = $1 * 7 % 599; print "Shop " a "_", "b_" b, $1 % 13, a % 5 + $1 % 13 / 10 }' > in.tsv
    kp study in.tsv --target y --random --transform none --models linear --out wide --quiet > scores.tsv
    grep -q -- '--method target' wide/stages/encoded.tsv.cmd
    between "$(keep model linear < scores.tsv | keep metric rmse | values value)" 0 0.8 # the sd is 1.5
    sales 60 > in.tsv
    kp study in.tsv --target price --random --models gp-auto --out out --quiet > /dev/null
    grep -q 'kp gp --kernel auto.* < stages/split.tsv' out/stages/models/gp-auto.fitted.tsv.cmd
    table 'town area sold' 'York 2 2024-01-10' > new.tsv
    near "$(kp predict --load out/best.model < new.tsv | values .pred) $(kp gp --load out/models/gp-auto.model < new.tsv | values .pred)" '12.1 12.1' 1
}
