from console.demo_claims import DEMO_CLAIMS
from console.rehearsal import rehearse
from studies.exporting import export_tables
from tests.building import make_study


def test_every_declared_table_can_be_read_and_holds_one_study_only(db):
    study = rehearse(DEMO_CLAIMS[:1], traders=3, ticks=20, seed=1).study
    sizes = {table.name: len(list(table.rows(study, table.columns))) for table in export_tables()}
    assert (sizes["participants"], sizes["markets"]) == (3, 2)
    other = make_study()
    for table in export_tables():
        mine = set(table.query(study).values_list("pk"))
        assert not mine & set(table.query(other).values_list("pk"))
