"""Every link in the manual leads to a file and a heading, and the README lists every page."""

import re
import unittest
from pathlib import Path

from command_test import main

ROOT = Path(__file__).resolve().parents[2]
README = ROOT / "README.md"
PAGES = sorted(ROOT.glob("docs/*.md"))


def prose_of(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text())


def links_in(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose_of(page)):
        yield (page.parent / target).resolve() if target else page, anchor


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose_of(page))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Links(unittest.TestCase):
    def test_they_lead_somewhere(self):
        for page in README, *PAGES:
            for target, anchor in links_in(page):
                with self.subTest(page=page.name, target=target.name, anchor=anchor):
                    self.assertTrue(target.exists())
                    self.assertTrue(not anchor or anchor in anchors_in(target))

    def test_the_readme_lists_every_page(self):
        self.assertEqual(set(PAGES) - {target for target, _ in links_in(README)}, set())


if __name__ == "__main__":
    main()
