# The arena: its ratings, its downloads, and `make arena` on tiny tables. Nothing here needs Python.
# shellcheck disable=SC2016
load helpers

ARENA=$ROOT/experiments/arena

elo() {
    "$KP_BUILD/programs/experiments/arena/elo" "$@"
}

# games METHODS ERRORS...: one table for each list of errors. The k-th takes k seconds.
games() {
    printf '%s\n' "$@" | awk -v OFS='\t' '
        NR == 1 { split($0, method); print "table", "method", "error", "seconds"; next }
        { for (m = 1; m <= NF; m++) print "t" NR, method[m], $m, NR - 1 }'
}

@test "the Elo of two methods is their odds, with a tie as half a win and a failure as a loss" {
    # b wins twice, once by a's failure, ties twice and loses once: 1000 + 400 log10(3 / 2).
    games 'a b' '2 1' 'NaN 9' '1 1' 'NaN NaN' '1 NaN' | elo a > ratings.tsv
    equal "$(pick method elo median_seconds < ratings.tsv | tail -n +2 | xargs)" 'b 1070 3 a 1000 3'
}

@test "the Elo of three methods is exact where their games follow the model" {
    # Strengths of 1, 2 and 4 give pairwise shares of 2/3, 2/3 and 4/5. These 15 tables have just those.
    local -a errors=()
    for _ in 1 2 3 4 5; do errors+=('3 2 1'); done
    errors+=('3 1 2' '3 1 2' '3 1 2' '3 1 2' '2 1 3' '2 3 1' '2 3 1' '2 3 1' '1 3 2' '1 3 2')
    equal "$(games 'a b c' "${errors[@]}" | elo a | values elo)" '1241 1120 1000'
    equal "$(games 'a b c' "${errors[@]}" | elo c | values elo)" '1000 880 759'
}

@test "the interval has the binomial quantiles, and is the same each time" {
    local -a errors=()
    for _ in {1..25}; do errors+=('2 1' '2 1' '2 1' '1 2'); done
    games 'a b' "${errors[@]}" > games.tsv
    # Of 100 tables won with probability 3/4, the quantiles are 66 and 83. One win more is 8 to 13 points.
    near "$(elo a < games.tsv | keep method b | pick elo low high | tail -n 1)" '1191 1115 1275' 13
    same_output 'elo a < games.tsv' 'elo a < games.tsv'
}

@test "a method that wins or loses every game has no finite Elo, and moves no other" {
    equal "$(games 'top a b last' '0 2 1 9' '0 2 1 9' '0 1 2 9' | elo a | values elo)" 'inf 1120 1000 -inf'
}

@test "results with a gap, a repeat or no anchor are refused" {
    games 'a b' '1 2' '2 1' > games.tsv
    refuses 1 "no method 'c'" elo c < games.tsv
    sed '$d' games.tsv | refuses 1 'b has no row on t3' elo a
    sed '$p' games.tsv | refuses 1 'b has two rows on t3' elo a
}

@test "the published errors cover the listed tables, and give the known ratings" {
    same_output 'pick table < "$ROOT/data/arena/tables.tsv" | sort' 'pick table < "$ROOT/data/arena/published.tsv" | sort -u'
    elo 'RF (default)' < "$ROOT/data/arena/published.tsv" > ratings.tsv
    # From Zermelo's iteration on the matrix of pairwise wins, in numpy.
    equal "$(keep method 'TA-TABPFN-3.*|CAT .*[te][)]' < ratings.tsv | values elo)" '1687 1426 1366'
}

# A mock of OpenML in the folder `site`, on a loopback port. Sets `api`.
serve() {
    mkdir -p site/task site/data
    mkfifo port
    perl -MIO::Socket::INET -e '
        my $server = IO::Socket::INET->new(LocalAddr => "127.0.0.1", Listen => 5) or die $!;
        print $server->sockport, "\n";
        close STDOUT;
        while (my $client = $server->accept) {
            my ($path) = do { local $/ = "\r\n\r\n"; <$client> } =~ m{^GET (\S+)};
            my $found = open my $file, "<", "site$path";
            print $client $found ? ("HTTP/1.0 200 OK\r\n\r\n", <$file>) : "HTTP/1.0 412 Precondition Failed\r\n\r\n";
            close $client;
        }' > port 3>&- &
    server=$!
    api=http://127.0.0.1:$(< port)
    export no_proxy=127.0.0.1
}

stop_serving() {
    [[ -z ${server:-} ]] || { kill "$server" && { wait "$server" || true; }; }
    server=
}

teardown() {
    stop_serving
}

# publish TASK TARGET ROWS: the ARFF on stdin as that task. Fold k of repeat r tests the rows i with
# i + r = k, modulo 3.
publish() {
    cat > "site/$1.arff"
    cat > "site/task/$1" << END
<oml:task xmlns:oml="http://openml.org/openml">
  <oml:task_id>$1</oml:task_id>
  <oml:input name="source_data"><oml:data_set>
    <oml:data_set_id>9$1</oml:data_set_id> <oml:target_feature>$2</oml:target_feature>
  </oml:data_set></oml:input>
  <oml:input name="estimation_procedure"><oml:estimation_procedure>
    <oml:data_splits_url>$api/$1-splits.arff</oml:data_splits_url>
  </oml:estimation_procedure></oml:input>
</oml:task>
END
    cat > "site/data/9$1" << END
<oml:data_set_description xmlns:oml="http://openml.org/openml">
  <oml:parquet_url>$api/absent.pq</oml:parquet_url> <oml:url>$api/$1.arff</oml:url>
  <oml:md5_checksum>$(md5sum < "site/$1.arff" | cut -d ' ' -f 1)</oml:md5_checksum>
</oml:data_set_description>
END
    awk -v rows="$3" 'BEGIN {
        print "@relation splits\n@attribute type {TRAIN,TEST}\n@attribute rowid numeric"
        print "@attribute repeat numeric\n@attribute fold numeric\n@data"
        for (r = 1; r >= 0; r--) for (k = 2; k >= 0; k--) for (i = rows - 1; i >= 0; i--)
            print ((i + r) % 3 == k ? "TEST" : "TRAIN") "," i "," r "," k
    }' > "site/$1-splits.arff"
}

awkward_arff() {
    sed 's/$/\r/' << 'END'
% A comment, with @data in it.
@RELATION awkward

@ATTRIBUTE code {1, 2.5, other}
@ATTRIBUTE "R&D, won" {no,yes}
@attribute 'size (m)'	REAL
@ATTRIBUTE race {'?','a, b','it\'s'}
@ATTRIBUTE note STRING

@DATA
1,no,1.5,'?',"say \"hi\"\tnow"
other, yes ,?,'a, b',2013-01-11
% Another.
?,no,-2e3,'it\'s',?
2.5,yes,0,?,'back\\'
END
}

@test "a task is fetched with its first fold, and its categories stay categories" {
    serve
    awkward_arff | publish 7 'R&amp;D, won' 4
    "$ARENA/openml.sh" "$api/" 7 4 4 got/a.tsv.gz
    equal "$(gzip -dc got/a.tsv.gz | tr '\t' '|')" 'code|size (m)|race|note|.y|.set
c1|1.5|c?|say "hi" now|no|test
cother||ca, b|2013-01-11|yes|train
|-2e3|cit'\''s||no|train
c2.5|0||back\|yes|test'
    equal "$(ls got)" a.tsv.gz
}

# Without the line that announces each download.
fetch_quietly() {
    { "$ARENA/openml.sh" "$api" "$@" 2>&1 >&4 | sed '/^downloading /d' >&2; } 4>&1
}

# unfetched PATTERN FILE EDIT: task 7 is refused after that edit, and leaves nothing. FILE is on the site, or is
# `source` for the data before its sum is taken.
unfetched() {
    awkward_arff | if [[ $2 == source ]]; then sed "$3"; else cat; fi | publish 7 note 4
    [[ $2 == source ]] || sed -i "$3" "site/$2"
    refuses 1 "$1" fetch_quietly 7 4 4 got/a.tsv.gz
    equal "$(ls got)" ''
}

@test "a faulty download is refused with its cause, and leaves nothing" {
    serve
    unfetched 412 task/7 's/>97</>98</'
    unfetched 'description has no target_feature' task/7 's/>note</></'
    unfetched "data set has no attribute 'y'" task/7 's/>note</>y</'
    unfetched 'is not a web address' data/97 "s,$api,file://$PWD/site,g"
    unfetched 'does not have the MD5 sum' 7.arff '$d'
    unfetched 'does not list row 0 exactly once' 7-splits.arff '$d'
    unfetched 'not ARFF' 7-splits.arff '/@data/d'
    unfetched 'line 11: 4 values for 5 attributes' source 's/^1,no,/1,/'
    unfetched 'line 12: a quote is never closed' source "s/,2013/,'2013/"
    unfetched 'sparse rows' source 's/^1,no.*/{0 1}/'
    unfetched 'has 3 rows and 4 features' source '$d'
}

@test "errors are TabArena's, and times are held against at least 2 s of CatBoost's" {
    table '.y .pred .class .prob=a .prob=b .prob=c' 'a 0.5 a 0.5 0.25 0.25' 'b 0.5 a 0.5 0.25 0.25' 'c 0.5 c 0.25 0.25 0.5' |
        tee split.tsv catboost.tsv > auto.tsv
    sed '2s/0.5/NaN/g' auto.tsv > kernels.tsv
    table 'name value' 'seconds 5' 'megabytes 70' | tee {kernels,catboost}.time.tsv > auto.time.tsv
    table 'name value' 'seconds 0.5' 'version 9' > catboost.report.tsv
    "$ARENA/score.sh" multiclass . auto kernels catboost > rows.tsv
    near "$(keep model auto < rows.tsv | values error)" 0.9241962 1e-7 # 4/3 ln 2
    equal "$(keep status failed < rows.tsv | values model)" kernels
    equal "$(pick seconds time_ratio megabytes < rows.tsv | tail -n +2 | xargs)" '5 2.50 70 5 2.50 70 0.5 0.25 70'
    table 'name value' 'seconds 10' 'stopped 1' > catboost.report.tsv
    equal "$("$ARENA/score.sh" multiclass . catboost | pick status error seconds | tail -n 1 | xargs)" 'stopped NaN 10'

    table '.y .pred' 'no 1' 'no 3' 'yes 2' 'yes 4' > auto.tsv
    equal "$("$ARENA/score.sh" class . auto | pick error time_ratio | tail -n 1 | xargs)" '0.25 NaN'
}

@test "the summary has each entry's totals, and its worst table against CatBoost" {
    table 'table model status seconds time_ratio cpu_seconds megabytes' 'a auto finished 9 4.50 17 100' \
        'a catboost finished 1 0.50 2 300' 'b auto failed 110 10.00 3 90' 'b catboost finished 11 1.00 20 200' \
        'c auto finished 3 0.05 5 80' 'c catboost stopped 60 1.00 99 100' > fits.tsv
    table 'method elo low high' 'auto 1400 1300 1500' > auto.tsv
    same_output 'awk -v processor=chip -f "$ARENA/summary.awk" fits.tsv auto.tsv | tail -n +2' \
        "table 'auto 3 1 0 1400 1300 1500 122 9 1.69 10.00 b 25 100 chip' 'catboost 3 0 1 NaN NaN NaN 72 11 1.00 1.00 b 121 300 chip'"
}

# A copy of the tree whose arena has two tables: `near`, in a folder beside DATA_DIR, and `far`, which
# is OpenML's task 2. Each published method is unbeatable on one, and hopeless on the other.
small_arena() {
    needs_trees
    unsanitized
    copy_tree
    table 'table task rows features openml_task' 'near class 40 2 1' 'far regress 30 1 2' > data/arena/tables.tsv
    printf '%s\t%s\t%s\t%s\n' table method error seconds near 'RF (default)' 99 1 far 'RF (default)' -1 1 \
        near 'CAT (tuned)' -1 50 far 'CAT (tuned)' 99 50 > data/arena/published.tsv
    mkdir -p store/{data,arena}
    classes 40 | gzip > store/arena/near.tsv.gz
    export DATA_DIR=store/data ARENA_MODELS=auto
}

@test "make arena fetches what it lacks, keeps its fits, and counts a failure as a loss" {
    small_arena
    serve
    { printf '%s\n' '@attribute x real' '@attribute y real' @data && seq 30 | awk '{ print $1 "," sin($1 / 5) }'; } | publish 2 y 30
    make arena OFFLINE=0 OPENML="$api" > log
    equal "$(pick model tables failed elo < results/arena-summary.tsv | tail -n +2 | xargs)" 'auto 2 0 1000'
    between "$(keep table far < results/arena.tsv | values error)" 1e-9 0.2
    between "$(values megabytes < results/arena-summary.tsv)" 1 500
    [ -s plots/arena.png ]

    mv store/arena/near.tsv.gz store/data
    make arena ARENA_MODELS='auto kernels' 'arena.kernels=cat; false' > log 2> warnings
    run ! grep '/auto\.tsv' log
    equal "$(grep -c 'kernels failed on .*, which counts as a loss' warnings)" 2
    equal "$(pick model failed elo < results/arena-summary.tsv | tail -n +2 | xargs)" 'auto 0 1000 kernels 2 -inf'
}

@test "tables that cannot be had are skipped, and the committed results stay" {
    small_arena
    echo committed > results/arena.tsv
    make arena > log
    grep -q "far: put far.tsv.gz in DATA_DIR (store/data), or allow the download of OpenML's task 2" log
    equal "$(cat results/arena.tsv) $(values table < results/arena-partial.tsv)" 'committed near'
    run ! make arena STRICT=1
    [[ $output == *'data is missing'*far.tsv.gz* ]]

    classes 41 | gzip > store/arena/near.tsv.gz
    run ! make arena
    [[ $output == *'near.tsv.gz has 41 rows and 2 features'* ]]

    serve && stop_serving
    make arena DATA_DIR=absent OFFLINE=0 OPENML="$api" > log 2>&1
    equal "$(grep -c downloading log) $(grep -c 'in DATA_DIR' log)" '1 2'
}

@test "the deciles' summary has the geometric mean, the worst table, and the gap of the large ones" {
    table '.y .pred .q=0.25 .q=0.5 .low .high' '1 2 2 2 0 3' '2 2 2 2 0 3' '3 2 2 2 0 3' '4 2 2 2 0 3' | tee split.tsv > auto.tsv
    table 'name value' 'seconds 5' > auto.time.tsv
    # The losses are 1.5 and 2 over four rows, and both levels lie between the shares 1/4 and 2/4.
    near "$("$ARENA/quantiles.sh" . 0.875 2> /dev/null | tail -n 1)" '4 0.4375 0.875 0.5 0 0.75 5' 1e-9
    table 'table rows ratio gap' 'a 900 0.25 0.2' 'b 20000 1 0.01' 'c 30000 0.5 0.02' > rows.tsv
    equal "$(awk -f "$ARENA/quantiles.awk" rows.tsv | tail -n 1 | xargs)" '3 0.500 1 b 0.02'
}
