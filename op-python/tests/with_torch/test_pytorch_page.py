from conftest import run_page


def test_the_examples_run():
    run_page("docs/pytorch.md")
