# Mauna Loa's CO₂, by a composed kernel.

CO2_KERNEL := rbf(date) + rbf(date) * periodic(date, period=1) + rq(date) + rbf(date)

$(STAGES)/co2/table.tsv: data/co2.csv $(call uses,from-csv split encode) $(this_file)
	kp from-csv --target co2 < $< | kp split --by-time date --test 0.205 | kp encode

$(STAGES)/co2/fit.tsv: $(STAGES)/co2/table.tsv $(call uses,gp) $(call setting,CO2_KERNEL)
	kp gp --kernel $(call quote,$(CO2_KERNEL)) --terms --report $(report) < $<

$(RESULTS)/co2.tsv: $(STAGES)/co2/fit.tsv $(call uses,score)
	kp score < $< | widen | attach $(<:.tsv=.report.tsv) | pick train_rows log_likelihood n=test_rows rmse coverage95 | rounded 4

$(FIGURES)/co2.png: $(STAGES)/co2/fit.tsv $(call uses,plot)
	kp plot band --title 'Mauna Loa: the last eight years are forecast' --xlabel year --ylabel 'CO₂ (ppm)' --output $(<D)/band.png < $< && cat $(<D)/band.png

$(FIGURES)/co2-terms.png: $(STAGES)/co2/fit.tsv $(call plot,co2-terms)
	$(gnuplot)

OUTPUTS += $(RESULTS)/co2.tsv $(FIGURES)/co2.png $(FIGURES)/co2-terms.png
