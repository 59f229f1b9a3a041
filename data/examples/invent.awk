# awk -v table=houses|loans|fields -f invent.awk: the manual's made-up tables.
function uniform() { return (state = state * 16807 % 2147483647) / 2147483647 }
function normal(    radius) { radius = sqrt(-2 * log(uniform())); return radius * cos(6.283185307 * uniform()) }
function one_of(list,    count) { count = split(list, names, ","); return names[pick = 1 + int(count * uniform())] }

function house(id,    area, year, town, worth, roof, plot) {
    area = int(exp(4.7 + 0.3 * normal()))
    year = 1930 + int(90 * uniform())
    town = one_of("Mill End,Riverside,Old Town,The Heights")
    worth = 12 + 0.9 * log(area / 110) + 0.004 * (year - 1975) + 0.18 * pick
    roof = one_of("tile,slate,shingle")
    plot = int(exp(6.2 + 0.5 * normal()))
    worth += 0.1 * log(plot / 500) + 0.1 * normal()
    print "H" id, area, year, town, roof, uniform() < 0.1 ? "" : plot, 100 * int(exp(worth) / 100)
}

function loan(    income, amount, job, risk, years) {
    income = int(exp(4.8 + 0.4 * normal()))
    amount = 50 * int(exp(3 + 0.5 * normal()))
    job = one_of("salaried,self-employed,part time")
    risk = -2.6 + 0.7 * pick + 1.5 * log(amount / income / 8)
    years = int(20 * uniform() ^ 2)
    print job, years, income, amount, uniform() < 1 / (1 + exp(0.1 * years - risk)) ? "bad" : "good"
}

function field(    crop, light, band, line) {
    crop = one_of("wheat,barley,fallow,pasture")
    light = 6 * normal()
    for (band = 1; band <= 4; band++)
        line = line int(90 + light + 9 * sin(pick * band + band) + 6 * normal()) ","
    print line crop
}

BEGIN {
    OFS = ","
    state = 20240
    print table == "houses" ? "id,area,year,town,roof,plot,price" : table == "loans" ? "job,years,income,amount,status" : "green,red,near_ir,far_ir,crop"
    for (row = 1; row <= (table == "loans" ? 1000 : 500); row++)
        if (table == "houses")
            house(row)
        else if (table == "loans")
            loan()
        else
            field()
}
