"""Saved studies and reports. All are wall times."""

from measure import SCRATCH, benchmark, timed

import toppriv_widgets as tp


@benchmark
def adult() -> None:
    study = tp.demo("adult")
    study.save(saved := SCRATCH / "study.json")
    print(f"  loading: {timed(lambda _: tp.Study.load(saved), runs=3)[1]:.2f} s")
    release = study.release()
    audit, board = study.audit(release), SCRATCH / "board.html"
    first = timed(lambda _: study.report(board, release, True, audit), runs=1)[1]
    print(f"  the holder's report: {first:.2f} s, {board.stat().st_size / 1000:.0f} kB")
    seconds = timed(lambda _: release.save(SCRATCH / "release"), runs=1)[1]
    size = sum(page.stat().st_size for page in (SCRATCH / "release").glob("*.html"))
    print(f"  the release, with the recipient's report: {seconds:.2f} s, {size / 1000:.0f} kB")
