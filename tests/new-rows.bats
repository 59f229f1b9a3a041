# New rows that are unlike the train rows: what is matched, mixed and marked.
# shellcheck disable=SC2016
load helpers

# y is 1000, 800 more for a garage and 300 more in York, plus the area and noise from 0 to 50. Rooms go
# with the area, and note is empty.
homes() {
    awk -v OFS='\t' -v rows="${1:-128}" -v seed="${2:-1}" 'BEGIN {
        srand(seed)
        print "garage", "town", "area", "rooms", "note", "y"
        for (i = 0; i < rows; i++) {
            area = 40 + int(1500 * rand())
            york = int(i / 2) % 4 == 0
            print i % 2 ? "True" : "False", york ? "York" : "Évry Sud", area, 1 + int(area / 200 + rand()), "NA",
                int(1000 + 800 * (i % 2) + 300 * york + area + 50 * rand())
        }
    }'
}

# fit_homes STAGE...: encode and those, on train.tsv.
fit_homes() {
    [[ -f train.tsv ]] || homes > train.tsv
    kp fit --target y --save model encode 'then' "$@" < train.tsv > fitted.tsv 2> fit.err
}

new() {
    table 'garage town area rooms' "$@"
}

# classes_at LIMIT...: the target becomes the number of limits that it is above, as a letter. Rooms no
# longer tell the area.
classes_at() {
    edit -v limits="$*" 'NR > 1 { class = 1; for (k = split(limits, limit, " "); k > 0; k--) class += $6 > limit[k]; $4 = 4; $6 = substr("abc", class, 1) } 1'
}

# The row 'True York AREA 4', once with each of the train rows' areas.
over_areas() {
    edit 'NR > 1 { $1 = "True"; $2 = "York"; $4 = 4 } 1' train.tsv | cut -f 1-4 | kp predict --load model
}

# named NAME: that column's cells. Unlike pick, it takes a name with = in it.
named() {
    edit -v name="$1" 'NR == 1 { while (c <= NF && $++c != name); if (c > NF) exit 1 } NR > 1 { print $c }'
}

mean_of() {
    named "$1" | awk '{ total += $1 } END { printf "%.12g", total / NR }'
}

@test "levels and headers are matched whatever their case, spaces or Unicode form" {
    fit_homes linear
    printf '%s\t%s\t%s\t%s\n' garage town area rooms True York 700 4 False 'Évry Sud' 700 4 | kp predict --load model > plain.tsv
    near "$(values .pred < plain.tsv)" '2825 1725' 10
    printf '%s\t%s\t%s\t%s\t%s\n' Garage TOWN 'Area ' Rooms Y TRUE ' york' 700 4 1 false $'E\xcc\x81VRY  sud' 700 4 2 > typed.tsv
    is_silent kp predict --load model < typed.tsv > out.tsv
    agree .pred plain.tsv out.tsv 0
    cut -f 1-5 out.tsv | cmp - <(sed '1s/Y$/.y/' typed.tsv)
    same_output "sed '1s/.*/\\U&/' train.tsv | kp explain --load model" 'kp explain --load model < train.tsv'
}

@test "so they are by each tool's --load, and a learner leaves its columns' names as typed" {
    homes | kp encode --target y --save e 2> /dev/null | kp standardize --save s | kp linear --save m > /dev/null
    table 'GARAGE Town Area Rooms' 'TRUE york 700 4' | is_silent kp encode --load e | kp standardize --load s | sed '1s/.*/\U&/' |
        kp linear --load m > out.tsv
    near "$(values .pred < out.tsv)" 2825 10
    grep -q AREA out.tsv
}

@test "a level or a header that two could be is not guessed" {
    table 'c x y' 'ab 1 1' 'AB 2 5' 'cd 3 2' 'ab 4 2' > train.tsv
    fit_homes linear
    table 'c x' 'Ab 1' 'AB 1' 'CD 1' | says "'Ab'" kp predict --load model > out.tsv
    equal "$(pick .caution < out.tsv | paste -sd /)" '.caution/c:unseen//'
    table 'c X X.' 'ab 1 2' | refuses 1 "no column 'x'" kp predict --load model
    table 'c X x' 'ab 100 2' | is_silent kp predict --load model > /dev/null
}

@test "a column that was empty in every train row takes anything, or need not be there" {
    fit_homes linear
    grep -q "'note' is empty in every train row" fit.err
    table 'garage town area rooms note' 'True York 700 4 damp' 'True York 700 4 1e9' | is_silent kp predict --load model > out.tsv
    near "$(values .pred < out.tsv)" "$(new 'True York 700 4' 'True York 700 4' | kp predict --load model | values .pred)" 0
    equal "$(table 'x note .set' '1 NA train' '2 damp test' | kp encode 2> /dev/null)" "$(table 'x .note .set' '1 NA train' '2 damp test')"
}

@test "a missing number gives the mean and the sd of the predictions over the train values" {
    for stages in 'standardize then gp' 'gp --kernel auto' 'standardize then gp --cv 3 --as a then linear --cv 3 --as b then blend'; do
        read -ra words <<< "$stages"
        fit_homes "${words[@]}"
        over_areas > all.tsv
        new 'True York NA 4' | says "'area': 1 row has a missing value" kp predict --load model > out.tsv
        near "$(values .pred < out.tsv)" "$(mean_of .pred < all.tsv)" 12
        near "$(values .sd < out.tsv)" "$(pick .pred .sd < all.tsv | awk 'NR > 1 { s += $1; q += $1 ^ 2 + $2 ^ 2; n++ } END { print sqrt(q / n - (s / n) ^ 2) }')" 8
        equal "$(values .caution < out.tsv)" area:missing
    done
}

@test "a missing or unseen level gives the mix of the levels, by their shares" {
    fit_homes linear
    new 'True NA 700 4' 'True Hull 700 4' 'NA Hull 700 4' | says "'town'.*unseen level.*'Hull'" kp predict --load model > out.tsv
    near "$(values .pred < out.tsv)" '2600 2600 2200' 10
    equal "$(values .caution < out.tsv)" 'town:missing town:unseen garage:missing,town:unseen'
    equal "$(wc -l < said.err)" 2
}

@test "an interval keeps its level on rows with gaps, one or several, also through a transform" {
    homes 400 > train.tsv
    homes 600 2 > later.tsv
    for stages in 'linear --cv 5 then conformal' 'transform then standardize then gp --cv 3 then conformal then transform --undo' \
        'linear --cv 5 then conformal --level 0.5'; do
        read -ra words <<< "$stages"
        fit_homes "${words[@]}"
        level=$(fact level < model)
        for gaps in '$3 = $4 = "NA"' '$1 = $3 = $4 = "NA"'; do
            edit "NR > 1 { $gaps } 1" later.tsv | kp predict --load model 2> /dev/null > out.tsv
            between "$(kp score --set all < out.tsv | fact coverage)" "$level - 0.08" "$level + 0.08"
        done
    done
}

@test "columns that went together in the train rows are filled together" {
    seq 200 | edit 'BEGIN { print "a", "b", "y" } { a = $1 * 37 % 200; print a, a + $1 % 3, 2 * a + $1 % 3 + $1 % 2 }' > train.tsv
    fit_homes linear --cv 5 'then' conformal
    # Apart, their sum would span only 63 to 337.
    near "$(table 'a b' 'NA NA' | kp predict --load model 2> /dev/null | pick .low .high | tail -n 1)" '21 380' 6
}

@test "a probability is the mix's mean, and the score, the class and the set agree with it" {
    homes 256 | classes_at 3000 > train.tsv
    for stages in 'standardize then linear --cv 3' 'standardize then svm --cv 3 then platt' ${TREES:+'trees --method forest --trees 20 --cv 3'}; do
        read -ra words <<< "$stages"
        fit_homes "${words[@]}" 'then' conformal 'then' decide --threshold 0.3
        new 'True York NA 4' | kp predict --load model 2> /dev/null > out.tsv
        near "$(values .prob < out.tsv)" "$(over_areas | mean_of .prob)" 0.02
        equal "$(tail -n 1 out.tsv | cut -f 7- | xargs)" "1 1 $(pick .prob < out.tsv | awk 'NR == 2 { print ($1 < 0.3 ? "a" : "b") }') b area:missing"
        equal "$(sed -n 1p out.tsv | cut -f 5-)" "$(over_areas | sed -n '1s/$/\t.caution/p' | cut -f 5-)"
    done
    fit_homes standardize 'then' linear
    new 'True York NA 4' 'NA York 1200 6' | kp predict --load model 2> /dev/null > out.tsv
    near "$(pick .pred < out.tsv | edit 'NR > 1 { print 1 / (1 + exp(-$1)) }')" "$(values .prob < out.tsv)" 1e-9
}

@test "of many classes, the likeliest in the mix is chosen" {
    homes 256 | classes_at 2500 2800 > train.tsv
    for stages in 'linear --loss logistic' 'svm --cv 3 then platt' svm; do
        read -ra words <<< "$stages"
        fit_homes standardize 'then' "${words[@]}"
        over_areas > all.tsv
        new 'True York NA 4' | kp predict --load model 2> /dev/null > out.tsv
        equal "$(values .class < out.tsv)" "$(pick .class < all.tsv | sort | uniq -c | sort -n | awk 'END { print $2 }')"
        [[ $stages != svm ]] || continue
        for class in a b c; do
            near "$(named ".prob=$class" < out.tsv)" "$(mean_of ".prob=$class" < all.tsv)" 0.02
        done
        near "$(values .pred < out.tsv)" "$(named ".prob=$(values .class < out.tsv)" < out.tsv)" 0
    done
}

@test "a model without encode mixes too, and a gap that the train rows had is no news" {
    homes | pick area rooms y > numbers.tsv
    for stages in linear 'standardize then linear'; do
        read -ra words <<< "$stages"
        kp fit --target y --save model "${words[@]}" < numbers.tsv > fitted.tsv
        near "$(table 'area rooms' 'NA NA' | kp predict --load model 2> /dev/null | values .pred)" "$(mean_of .y < fitted.tsv)" 15
    done
    homes | edit 'NR == 5 { $2 = $3 = "NA" } 1' > train.tsv
    fit_homes linear
    is_silent kp predict --load model < train.tsv > out.tsv
    agree .pred fitted.tsv out.tsv 1e-9
    run ! grep -q caution out.tsv
}

@test "a value far out of range is marked, in the user's units, and one just past it is not" {
    for stages in linear 'standardize --method rank then linear'; do
        read -ra words <<< "$stages"
        fit_homes "${words[@]}"
        new 'True York 700000 4' 'True York 0.42 4' 'True York -9999 40' 'True York 1900 10' 'True York 25 0' |
            says "'area': 3 rows have a value far outside.* to 15[0-9][0-9];" kp predict --load model > out.tsv
        equal "$(pick .caution < out.tsv | paste -sd /)" '.caution/area:out-of-range/area:out-of-range/area:out-of-range,rooms:out-of-range//'
    done
}

@test "a share among percentages is marked, and ordinary rows of any shape are not" {
    shapes() {
        awk -v OFS='\t' -v rows="$1" -v seed="$2" 'BEGIN {
            srand(seed)
            print "whole", "percent", "share", "skewed", "count", "signed", "y"
            for (i = 0; i < rows; i++)
                print int(101 * rand()), 15 + 70 * rand(), rand(), -100 * log(rand()), int(-log(rand())), rand() + rand() - 1, rand()
        }'
    }
    shapes 200 1 > train.tsv
    fit_homes linear
    shapes 1000 2 | is_silent kp predict --load model > out.tsv
    shapes 1 3 | edit 'NR > 1 { $1 = $2 = $3 = 0.42 } 1' | kp predict --load model 2> /dev/null > out.tsv
    equal "$(values .caution < out.tsv)" whole:out-of-range,percent:out-of-range
}

@test "a raw exposure in the place of its logarithm is marked" {
    seq 200 | edit 'BEGIN { print "x", "log_years", "y" } { print $1 % 7, log(0.2 + $1 / 100), $1 % 4 }' > train.tsv
    table 'x log_years' '1 2' '1 0.9' '1 -1' > new.tsv
    for before in '' '--ignore log_years' '--ignore log_years encode then' 'encode then'; do
        read -ra words <<< "$before"
        kp fit --target y --save model "${words[@]}" linear --loss poisson --offset log_years < train.tsv > /dev/null
        says "'log_years': 1 row" kp predict --load model < new.tsv > out.tsv
        equal "$(pick .caution < out.tsv | paste -sd /)" '.caution/log_years:out-of-range//'
    done
    kp linear --target y --loss poisson --offset log_years --save model < train.tsv > /dev/null
    says "'log_years': 1 row.*logarithm" kp linear --load model < new.tsv > /dev/null
}

@test "under --load, a single unusual cell gets a warning" {
    homes | kp encode --target y --save e 2> /dev/null | kp linear --save m > /dev/null
    new 'True York 700 4' 'True York NA 4' 'True York 700 400' | says "'area': 1 row has a missing value.*median" kp encode --load e > encoded.tsv
    grep -q "'rooms': 1 row has a value far outside" said.err
    says "'rooms': 1 row has a value far outside" kp linear --load m < encoded.tsv > /dev/null
}

@test "dates are read in the model's format or the one given, and always in ISO 8601" {
    seq 0 335 | edit 'BEGIN { print "sold", "y" } { print sprintf("2023-%02d-%02d", 1 + $1 / 28, 1 + $1 % 28), int($1 / 28) + 1 }' > train.tsv
    fit_homes linear
    table sold 2023-03-04 2023-03-04 | kp predict --load model > iso.tsv
    table sold 04/03/2023 | refuses 1 'line 2.*--date-format' kp predict --load model
    table sold 04/03/2023 2023-03-04 | is_silent kp predict --load model --date-format %d/%m/%Y > out.tsv
    agree .pred iso.tsv out.tsv 0
    sed -E 's,(....)-(..)-(..),\3/\2/\1,' train.tsv | kp fit --target y --save model encode --date-format %d/%m/%Y 'then' linear > /dev/null
    table sold 04/03/2023 2023-03-04 | kp predict --load model > out.tsv
    agree .pred iso.tsv out.tsv 0
    table sold 03/04/2023 2023-03-04 | kp predict --load model --date-format %m/%d/%Y > out.tsv
    agree .pred iso.tsv out.tsv 0
    table sold 13/04/2023 | refuses 1 'not a date in the format %m/%d/%Y' kp predict --load model --date-format %m/%d/%Y
    table sold NA 2024-02-01 1923-01-01 | says '2023-01-01 to 2023-12-28' kp predict --load model --date-format %m/%d/%Y > out.tsv
    equal "$(pick .caution < out.tsv | paste -sd /)" '.caution/sold:missing//sold:out-of-range'
    near "$(values .pred < out.tsv | cut -d ' ' -f 1)" 6.5 0.05
    sed -i 's/2023-01/0001-01/' train.tsv && fit_homes linear
    near "$(table sold NA | kp predict --load model | values .pred)" 6.5 0.1
    table sold 2023-03-04 2023-03-05 | kp encode --categorical sold --save few > /dev/null
    equal "$(table sold 05/03/2023 | is_silent kp encode --load few --date-format %d/%m/%Y | tail -n 1)" "$(table '0 1')"
}

@test "a caution late in a long table gives every row the column, and no row depends on the others" {
    fit_homes linear --cv 3 'then' conformal
    homes 70000 2 | edit 'NR == 60000 || NR > 69900 { $3 = "NA" } 1' > long.tsv
    says "'area': 102 rows" kp predict --load model --input long.tsv > out.tsv
    equal "$(awk -F '\t' '{ print NF, $NF }' out.tsv | sort | uniq -c | xargs)" '69898 10 1 10 .caution 102 10 area:missing'
    same_output "sed -n '1,2p; 60000p; \$p' out.tsv" "sed -n '1,2p; 60000p; \$p' long.tsv | kp predict --load model"
    same_output 'head -n 3 out.tsv | kp predict --load model' 'head -n 3 out.tsv | cut -f 1-9'
}

@test "memory does not grow with the rows that are mixed" {
    unsanitized
    fit_homes linear
    homes 8000 | edit 'NR > 1 { $3 = "NA" } 1' > gaps.tsv
    between "$(peak_kilobytes kp predict --load model --input gaps.tsv)" 0 60000
}

@test "new rows need no weights, groups or times, and predict hands the task to score" {
    seq 120 | edit 'BEGIN { print "id", "day", "w", "x", "y" } { print $1 % 30, $1, 1 + $1 % 2, $1 % 7, ($1 % 7 + $1 % 3 > 5) }' > train.tsv
    for split in '--group id' '--by-time day'; do
        read -ra words <<< "$split"
        kp split --target y --ignore id,day,w "${words[@]}" < train.tsv |
            kp fit --save model encode 'then' linear --loss poisson --weight w --cv 3 'then' conformal --level 0.8 > fitted.tsv
        table 'x .y' '6 1' '1 0' 'NA 0' | kp predict --load model 2> /dev/null > out.tsv
        same_output 'kp score --set all < out.tsv | cut -f 1' 'kp score < fitted.tsv | cut -f 1'
    done
}

@test "every learner mixes a row with a gap, and leaves the other rows as they were" {
    while read -r data tool options; do
        echo "$data $tool $options"
        read -ra words <<< "$options"
        [[ -f $data.tsv ]] || "$data" 80 | keep .set train > "$data.tsv"
        kp "$tool" "${words[@]}" --save model < "$data.tsv" > /dev/null
        edit 'NR == 2 { row = $0 } NR > 1 { x = $1; $0 = row; $1 = x } 1' "$data.tsv" | kp predict --load model > all.tsv
        head -n 3 "$data.tsv" | edit 'NR == 2 { $1 = "NA" } 1' | kp predict --load model > out.tsv
        same_output "sed '2d; s/\t[^\t]*$//' out.tsv" "sed -n '1p; 3p' $data.tsv | kp predict --load model" 1e-6
        column=$(sed -n 1p all.tsv | tr '\t' '\n' | grep -E '^[.](pred|prob|prob=top|score=top)$' | tail -n 1)
        near "$(head -n 2 out.tsv | named "$column")" "$(mean_of "$column" < all.tsv)" 0.1
    done <<< "$LEARNERS"
}

@test "a model of format 2 matches, and marks what its file can tell" {
    model=$FIXTURES/models-v2/whole/two.fit
    sed '1s/.*/\U&/; s/Leeds/LEEDS/; s/York/york/; s/NA/damp/' "${model%.fit}.tsv" | is_silent kp predict --load "$model" > out.tsv
    agree .prob out.tsv "${model%.fit}.predicted" 1e-9
    table 'x z town sold note' '0.5 9 Hull 1900-01-01 NA' '1.2 -0.2 York 2040-01-01 NA' | kp predict --load "$model" > out.tsv
    equal "$(pick .caution < out.tsv | paste -sd /)" '.caution/z:out-of-range,town:unseen,sold:out-of-range/'
}
