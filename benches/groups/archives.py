"""A folder in one file, beside a pipe through tar and 7-Zip."""

import json
import os

from .bench import MIB, next_line, random_file, random_tree, sh, slow_server

TAR = "xtink and `tar`, piped"


def folder_with_a_video(bench):
    """Makes `tree`, and packs it as tree.tar.xtk."""
    random_tree("tree", bench.size(5000), 28_000)
    random_file("tree/video.mp4", bench.size(100 * MIB))
    sh("xtink encrypt -k key tree")


def archives(bench):
    folder_with_a_video(bench)
    # 7-Zip stores without compression, under a password, with the names hidden.
    store = "7zz a -bso0 -t7z -mx=0 -mhe=on -ppassphrase"
    sh(f"{store} tree.7z tree")
    fresh = "rm -rf out; mkdir out"
    pack = bench.race(bench.with_earlier({
        "xtink": "xtink encrypt -k key tree -o out/archive",
        TAR: "tar c tree | xtink encrypt -k key -o out/archive",
        "7-Zip": f"{store} out/archive.7z tree",
    }), fresh)

    def unpack(member=""):
        return bench.race(bench.with_earlier({
            "xtink": f"xtink extract --no-sync -k key tree.tar.xtk {member} -o out",
            TAR: f"xtink decrypt -k key tree.tar.xtk -o - | tar x -C out {member}",
            "7-Zip": f"7zz x -bso0 -ppassphrase -oout tree.7z {member}",
        }), fresh, check=f"diff -r {member or 'tree'} out/{member or 'tree'}")

    member = f"tree/{bench.size(5000) // 200}/{bench.size(5000) // 2}"
    extract = unpack()
    bench.times("5,000 small files and a video", {"pack": pack, "extract": extract, "extract one": unpack(member)})
    bench.target("pack: xtink / the pipe", pack.ratio("xtink", TAR), at_most=1)
    bench.target("pack: 7-Zip / xtink", pack.ratio("7-Zip", "xtink"), at_least=3)
    bench.target("extract: xtink / the pipe", extract.ratio("xtink", TAR), at_most=1)

    with slow_server() as server:
        url = next_line(server)
        sh(f"xtink extract -k key {url}/tree.tar.xtk {member} -o - | cmp - {member}")
        counts = json.loads(sh(f"curl -sSf {url}/.counts"))
    bench.target("one member from a URL: requests", counts["requests"], at_most=8)
    share = 100 * counts["bytes"] / os.path.getsize("tree.tar.xtk")
    bench.target("one member from a URL: % of the archive fetched", share, at_most=2)
