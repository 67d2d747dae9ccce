"""The studies, by name."""

from digitpad.lab.studies import beyond, jiang_pham_xu, roeger_frezza

STUDIES = {study.name: study for study in (roeger_frezza.STUDY, jiang_pham_xu.STUDY, beyond.STUDY)}
