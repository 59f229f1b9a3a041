#!/usr/bin/env Rscript
# extract.R PACKAGE_DIR OBJECT TARGET [DROPPED...]: a table in an unpacked R package, as TSV.
# The target becomes .y; written as log:NAME, its natural logarithm does. Only base R is used.

read_object <- function(package_dir, name) {
    objects <- new.env()
    own_file <- file.path(package_dir, "data", paste0(name, ".rda"))
    if (file.exists(own_file)) {
        load(own_file, objects)
    } else {
        lazyLoad(file.path(package_dir, "data", "Rdata"), objects)
    }
    get(name, objects, inherits = FALSE)
}

# A spatial object's attributes can be read without the package that defines its class.
as_columns <- function(object) {
    if (isS4(object)) {
        object <- cbind(attr(object, "data"), attr(object, "coords"))
    }
    c(unclass(object))
}

# Three or more unordered levels that look like numbers are codes, and must not be read as amounts.
is_coded <- function(column) {
    is.factor(column) && !is.ordered(column) && nlevels(column) > 2 &&
        !anyNA(suppressWarnings(as.numeric(levels(column))))
}

as_cells <- function(column) {
    if (inherits(column, c("Date", "POSIXt"))) {
        column <- 1970 + as.numeric(as.POSIXct(column)) / (365.2425 * 86400)
    }
    cells <- if (is.numeric(column) || is.logical(column)) {
        sprintf("%.15g", as.numeric(column))
    } else {
        paste0(if (is_coded(column)) "code_", trimws(gsub("[\t\r\n]", " ", column)))
    }
    replace(cells, is.na(column), "NA")
}

main <- function(package_dir, object, target, ...) {
    columns <- as_columns(read_object(package_dir, object))
    target_name <- sub("^log:", "", target)
    unknown <- setdiff(c(target_name, ...), names(columns))
    if (length(unknown)) {
        stop(object, " has no column ", unknown[1], call. = FALSE)
    }
    y <- columns[[target_name]]
    columns[c(target_name, ...)] <- NULL
    columns$.y <- if (target == target_name) y else log(y)
    writeLines(paste(names(columns), collapse = "\t"))
    writeLines(do.call(paste, c(unname(lapply(columns, as_cells)), sep = "\t")))
}

do.call(main, as.list(commandArgs(trailingOnly = TRUE)))
