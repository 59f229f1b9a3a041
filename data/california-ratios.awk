# From totals for each block group to the usual features, which are per household.
BEGIN { FS = OFS = "\t"; OFMT = "%.17g" }
NR == 1 {
    print "MedInc", "HouseAge", "AveRooms", "AveBedrms", "Population", "AveOccup", "Latitude",
        "Longitude", "MedHouseVal"
    next
}
{ print $8, $3, $4 / $7, $5 / $7, $6, $6 / $7, $2, $1, $9 / 100000 }
