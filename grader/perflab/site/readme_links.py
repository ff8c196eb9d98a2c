"""Rewrites the links on a lab's page, which are written for the repository, to work on the site."""

import posixpath
from collections.abc import Callable
from urllib.parse import unquote, urlsplit
from xml.etree.ElementTree import Element

from markdown import Extension, Markdown
from markdown.treeprocessors import Treeprocessor
from markdown.util import AMP_SUBSTITUTE

from perflab.course.course import Course
from perflab.site.course_pages import LISTINGS_HEADING, listed_files


class ReadmeLinks(Extension, Treeprocessor):
    """Rewrites links. A link to a file that the site does not show becomes plain text."""

    def __init__(self, course: Course, current_page: Callable[[], str]) -> None:
        super().__init__()
        self._course, self._current_page = course, current_page

    def extendMarkdown(self, md: Markdown) -> None:  # noqa: N802
        # Priority 10 runs after links are parsed (20) and before MkDocs resolves them (0).
        md.treeprocessors.register(self, "readme_links", 10)

    def run(self, root: Element) -> None:
        page = self._current_page()
        lab = next((lab.name for lab in self._course.labs if page == f"labs/{lab.name}.md"), None)
        for tag, attribute in (("a", "href"), ("img", "src")) if lab else ():
            for link in list(root.iter(tag)):
                if (address := self._site_url(link.get(attribute, ""), str(lab))) is not None:
                    link.set(attribute, address)
                else:
                    link.tag, link.text, link.attrib = "span", link.get("alt", link.text), {}

    def _site_url(self, target: str, lab: str) -> str | None:
        url, course = urlsplit(target), self._course
        # An email address in angle brackets is hidden in placeholders by now.
        if url.scheme or url.netloc or not url.path or target.startswith(AMP_SUBSTITUTE):
            return target
        path = posixpath.normpath(posixpath.join("/labs", lab, unquote(url.path))).lstrip("/")
        anchor = f"#{url.fragment}" if url.fragment else ""
        labs = {each.name: each for each in course.labs}
        for name in (entry.name for unit in course.manifest.units for entry in unit.labs):
            if path in (f"labs/{name}", f"labs/{name}/README.md"):
                return (
                    f"{name}.md{anchor if name in labs else ''}"  # a disabled lab has no sections
                )
            if (
                name in labs
                and path.startswith(f"labs/{name}/")
                and path in listed_files(labs[name])
            ):
                page = "" if name == lab else f"{name}.md"
                return f"{page}#{LISTINGS_HEADING.lower().replace(' ', '-')}"
        if path.startswith("docs/") and path.endswith(".md") and (course.root / path).is_file():
            return f"../{path.removeprefix('docs/')}{anchor}"
        return None
