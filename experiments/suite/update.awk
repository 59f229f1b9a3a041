# awk -f update.awk NEW COMMITTED: the committed table of the suite, with the new rows in their places.
# A new row that has no rival is held against the committed one's. A row that is kept loses its
# times, as those are of another run.
BEGIN { FS = OFS = "\t" }

FNR == 1 {
    for (c = 1; c <= NF; c++)
        column[$c] = c
    if (is_committed = files++)
        print
    next
}

{ fit = $column["table"] SUBSEP $column["model"] }

!is_committed {
    new[fit] = $0
    next
}

{
    fits[++count] = fit
    rival[fit] = $column["against"]
    error[fit] = $column["error"]
    $column["seconds"] = $column["cpu_seconds"] = "NaN"
    kept[fit] = $0
}

function hold_against(model,    least) {
    least = error[$column["table"], model]
    $column["against"] = model
    $column["ratio"] = $column["error"] == least ? 1 : $column["error"] / least
    $column["difference"] = $column["error"] - least
}

END {
    for (k = 1; k <= count; k++) {
        $0 = fits[k] in new ? new[fits[k]] : kept[fits[k]]
        if ($column["against"] == "NaN")
            hold_against(rival[fits[k]])
        print
    }
}
