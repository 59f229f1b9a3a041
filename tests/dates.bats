# Dates in encode, explain and study, and splits by time.
# shellcheck disable=SC2016
load helpers

export OMP_NUM_THREADS=1 # the fits are too small to share

# months COUNT FORMAT: the 15th of each month from January 1959, and a .y that counts them.
months() {
    table 'date .y'
    seq 0 $(($1 - 1)) | sed 's/.*/1959-01-15 + & months/' | LC_ALL=C date -uf - "+$2" | awk '{ print $0 "\t" NR }'
}

@test "ISO dates become decimal years, in place, and a saved model reads every form" {
    months 24 %F | kp encode --save model > out.tsv
    equal "$(sed -n 1p out.tsv)" "$(table 'date .y')"
    near "$(sed -n '2p; 16p' out.tsv | cut -f 1)" '1959.0383561644 1960.2021857923' 1e-9 # 14/365 and 74/366
    printf '%s\n' date 2024-07-02 2023-07-02T12:00 '2023-07-02 14:30:00+02:30' 2023-07-02T07:00:00.000-0500 2024-01 \
        2023-12-31T24:00Z 2025-01-01T01:00+01 2000-02-29 2023-01-01T00:00:31.536 > new.tsv
    near "$(TZ=EST5 kp encode --load model < new.tsv | values date)" \
        '2024.5 2023.5 2023.5 2023.5 2024 2024 2025 2000.1612021858 2023.000001' 1e-9
    near "$(months 24 %Y-%m | kp encode | sed -n 14p)" '1960 13' 0
}

@test "a few dates stay categories unless a format is given, and --categorical wins" {
    months 20 %F | says '--date-format %F' kp encode | grep -c 'date=1959-01-15'
    near "$(months 1 %F | kp encode --date-format %F | values date)" 1959.0383561644 1e-9
    months 30 %F | kp encode --categorical date --date-format %F | grep -c 'date=1959-01-15'
}

@test "an impossible date or a stray cell is an error, in train and new rows" {
    months 24 %F | kp encode --save model > /dev/null
    for cell in 2023-02-30 1900-02-29 2023-13-01 2023-00 2023-01-00 2023-01-01T24:01 2023-01-01T10:60; do
        { months 24 %F && table "$cell 1"; } | refuses 1 "line 26, column 'date': '$cell' is an impossible date" kp encode
    done
    for cell in soon 2023 2023-1-5 2023-01-05x 2023-01-05T 2023-01-05T10:00+1 05/01/2023; do
        table date "$cell" | refuses 1 "line 2, column 'date'.*not a date in the format ISO" kp encode --load model
    done
}

@test "a gap becomes the train rows' median, and can be marked" {
    table 'd .set' '2020-01-01 train' 'NA train' '2022-01-01 train' '2030-01-01 test' |
        kp encode --date-format %F --mark-missing --save model > out.tsv
    equal "$(values d < out.tsv), $(cut -f 2 out.tsv | xargs)" '2020 2021 2022 2030, d=missing 0 1 0 0'
    equal "$(table d NA | kp encode --load model | tail -n 1)" "$(table '2021 1')"
}

@test "--date-format reads other dates, and nothing is guessed" {
    months 30 %F | kp encode > iso.tsv
    for format in %d/%m/%Y %m/%d/%Y '%d %b %Y' %Y%m%d %Y.%j/ '%d.%m.%Y %H:%M %z'; do
        months 30 "$format" | kp encode --date-format "$format" --save model | cmp - iso.tsv
        months 30 "$format" | kp encode --load model | cmp - iso.tsv
    done
    months 30 %d/%m/%Y | refuses 1 'line 2.*--date-format' kp encode
    for format in %m/%d/%Y %d/%m/%y; do
        months 30 "$format" | refuses 1 'line 2.*--date-format' kp encode --date-format %d/%m/%Y
    done
    table d 01/02/2023 30/02/2023 | refuses 1 'line 3.*impossible' kp encode --date-format %d/%m/%Y
    equal "$(table price 123456 201512 | says 'no feature holds dates' kp encode --date-format %Y%m%d | values price)" '123456 201512'
    for format in '' %d/%m YYYY-MM-DD %s %Y-W%V '%F %Z'; do
        refuses 2 '--date-format needs a year' kp encode --date-format "$format" <<< "$(table d 1)"
    done
}

@test "the effect of a date is a curve through evenly spread dates" {
    for format in %F %d/%m/%Y; do
        months 101 $format > in.tsv
        kp fit --save model encode --date-format $format "then" linear < in.tsv > /dev/null
        kp explain --load model --effect date < in.tsv > effect.tsv
        near "$(values effect < effect.tsv)" "$(seq 2 4.9 100.1)" 1.01
        equal "$(sed -n 2p effect.tsv | cut -f 1)" 1959-02-15
    done
    kp plot effect < effect.tsv | grep -E '1962 +1963|1962 +1964'
}

@test "a study takes --date-format, and reports dates as dates" {
    months 60 %d/%m/%Y | awk -v OFS='\t' '{ print $0, NR == 1 ? "town" : NR % 2 ? "York" : "Leeds" }' > in.tsv
    kp study in.tsv --target .y --date-format %d/%m/%Y --models linear,gp-auto --out out > /dev/null
    grep -E 'Dates became decimal years.*: date\.$' out/README.md
    grep -E 'Text became.*: town\.$' out/README.md
    near "$(table 'date town' '15/06/1961 York' | kp predict --load out/best.model | values .pred)" 30 1
}

@test "the latest rows are the test rows, and calib rows come just before them" {
    equal "$(months 468 %F | kp split --by-time date --test 0.205 | keep .set test | values .y)" "$(seq -s ' ' 373 468)"
    table t 10 9 -1 2.5 100 > in.tsv
    equal "$(kp split --by-time t --test 0.2 --calib 0.4 < in.tsv | values .set)" 'calib calib train train test'
    equal "$(kp split --by-time t --test 0.2 --ignore t < in.tsv | kp split --by-time t --calib 0.2 | values .set)" 'calib train train train test'
    equal "$(table t 01/02/2020 02/01/2020 | kp split --by-time t --date-format %d/%m/%Y | values .set)" 'test train'
    equal "$(table t 2020-01-01T10:00Z 2020-01-01T11:00+02:00 | kp split --by-time t | values .set)" 'test train'
}

@test "rows of one time stay together, and folds are stretches of time" {
    equal "$(table t 2 1 2.0 1 3 | says '3 test rows, not 2' kp split --by-time t --test 0.4 | values .set)" 'test train test train test'
    equal "$(table t 6 1 7 3 2 5 4 | kp split --by-time t --test 0.1 --folds 3 | values .fold)" '3 1 NaN 2 1 3 2'
    equal "$(table t 1 2 3 3 3 3 3 3 3 | kp split --by-time t --test 0 --folds 3 | values .fold)" '1 2 3 3 3 3 3 3 3'
    equal "$(table t 1 1 1 1 1 1 1 2 3 | kp split --by-time t --test 0 --folds 3 | values .fold)" '1 1 1 1 1 1 1 2 3'
    table t 1 1 2 2 | refuses 1 '3 folds need as many train times' kp split --by-time t --test 0 --folds 3
    table t 1 1 1 | refuses 1 'leaves none to train on' kp split --by-time t
}

@test "a split by time refuses what it cannot order" {
    table t 1 NA | refuses 1 'line 3.*needs a time' kp split --by-time t
    table t 01/02/2020 | refuses 1 'line 2.*--date-format' kp split --by-time t
    table t 2020-01-01 2020-01-02 2021 | refuses 1 'line 4.*not a date' kp split --by-time t
    table t 2020-01-01 2020-02-30 | refuses 1 'line 3.*impossible' kp split --by-time t
    for other in --stratify --group=t; do
        refuses 2 'by-time' kp split --by-time t $other <<< "$(table t 1)"
    done
    refuses 2 'is for --by-time' kp split --date-format %F <<< "$(table t 1)"
}

@test "NaT is a missing date" {
    equal "$(printf 'd,x\n2024-01-01,1\nNaT,2\n' | kp from-csv | values d)" '2024-01-01 NA'
    equal "$(table d 2020-01-01 NaT 2022-01-01 | kp encode --date-format %F | values d)" '2020 2021 2022'
}

@test "AM and PM need a clock of 12 hours" {
    printf 'd\n2023-07-02 12:00 AM\n2023-07-02 12:00 PM\n' > in.tsv
    for clock in '%H:%M %p' '%R %p' '%-H:%M %P' '%k:%M %p' '%T %p'; do
        refuses 2 --date-format kp encode --date-format "%F $clock" < in.tsv
    done
    near "$(kp encode --date-format '%F %I:%M %p' < in.tsv | values d)" '2023.49863 2023.5' 1e-5
}

@test "a year of two digits stops where its century is in doubt, and since settles it" {
    years() { (echo d && printf '01/01/%s\n' "$@") > in.tsv; }
    for pair in '60 72' '45 72' '55 66' '68 05'; do
        # shellcheck disable=SC2086
        years $pair
        refuses 1 "could be in 19.. or in 20.*'%d/%m/%y since 1930'" kp encode --date-format %d/%m/%y < in.tsv
    done
    years 72 99 00 26
    equal "$(kp encode --date-format %d/%m/%y < in.tsv | values d)" '1972 1999 2000 2026'
    years 29 30 60 72
    equal "$(kp encode --date-format '%D since 1930' --save model < in.tsv | values d)" '2029 1930 1960 1972'
    equal "$(kp encode --load model < in.tsv | values d)" '2029 1930 1960 1972'
    equal "$(kp encode --date-format '%D since 2000' < in.tsv | values d)" '2029 2030 2060 2072'
    table d 29/02/00 | refuses 1 impossible kp encode --date-format '%d/%m/%y since 1850'
    refuses 2 --date-format kp encode --date-format '%F since 1930' < in.tsv
}

# steps COUNT STEP FORMAT: dates from Monday 1 January 2024.
steps() {
    echo d
    seq 0 $(($1 - 1)) | awk -v step="${2% *}" -v unit="${2#* }" '{ print "2024-01-01 00:00Z + " $1 * step " " unit }' | date -uf - "+$3"
}

@test "--calendar agrees with date(1) on the hour, the weekday and the time of year" {
    steps 60 '331 hours' %FT%R > in.tsv
    kp encode --calendar --save model < in.tsv > out.tsv
    tail -n +2 in.tsv | LC_ALL=C date -uf - '+%H %a %j' > parts
    near "$(values d.hour_sin < out.tsv)" "$(awk '{ print sin($1 / 24 * 6.2831853) }' parts)" 1e-5
    near "$(values d.season_cos < out.tsv)" "$(awk '{ print cos(($3 - 0.5) / 365.5 * 6.2831853) }' parts)" 0.02
    for day in Mon Thu Sun; do
        near "$(sed '1s/=/-/g' out.tsv | values d.weekday-$day)" "$(awk -v day=$day '{ print $2 == day }' parts)" 0
    done
    kp encode --load model < in.tsv | cmp - out.tsv
    equal "$(table d NA 1969-12-28T18:00 | kp encode --load model | cut -f 2-10 | tail -n 2 | xargs)" '0 0 0 0 0 0 0 0 0 -1 0 0 0 0 0 0 0 1'
}

@test "--calendar adds only the cycles that the train rows repeat" {
    parts() {
        kp encode --calendar | sed -n 1p | tr '\t' '\n' | sed 's/[_=].*//' | uniq | xargs
    }
    equal "$(steps 22 '1 hour' %FT%R | parts)" d
    equal "$(steps 60 '1 hour' %FT%R | parts)" 'd d.hour'
    equal "$(steps 15 '1 day' %F | parts)" 'd d.weekday'
    equal "$({ steps 300 '1 day' %F && echo 1900-01-01; } | parts)" 'd d.weekday'
    equal "$(steps 100 '1 week' %F | parts)" 'd d.season'
    equal "$(steps 30 '1 month' %F | parts)" 'd d.season'
    equal "$(steps 30 '1 year' %F | parts)" d
    table d 2018-19 2019-20 2019-20 | kp encode --calendar | grep -q d=2019-20
}

@test "a study by a few dates reads them as dates, however many are missing" {
    seq 0 99 | edit 'BEGIN { print "sold", "x", "y" } { print $1 % 10 < 6 ? "NA" : "2024-01-" 10 + int($1 / 10), $1 % 7, $1 % 7 + $1 / 50 }' > in.tsv
    kp study in.tsv --target y --by-time sold --models linear --out out > /dev/null
    grep -E 'Dates became decimal years.*: sold\.$' out/README.md
}
