"""Brings an older ELAN file to EAF 3.0, as ELAN does when it saves one. Only its vocabularies change their form."""

from itertools import count

from lxml import etree
from lxml.etree import _Element as Element

SCHEMA = "{http://www.w3.org/2001/XMLSchema-instance}noNamespaceSchemaLocation"
LANGUAGE = "und"  # undetermined


def upgrade(root: Element) -> None:
    if root.get("VERSION", "3.0") >= "3.0":
        return
    root.attrib.update({"FORMAT": "3.0", "VERSION": "3.0", SCHEMA: "http://www.mpi.nl/tools/elan/EAFv3.0.xsd"})
    old = root.xpath("CONTROLLED_VOCABULARY[@DESCRIPTION or CV_ENTRY]")
    for vocabulary in old:
        description, numbers = etree.Element("DESCRIPTION", LANG_REF=LANGUAGE), count()
        description.text = vocabulary.attrib.pop("DESCRIPTION", None)
        vocabulary.insert(0, description)
        for entry in vocabulary.findall("CV_ENTRY"):
            value = etree.SubElement(entry, "CVE_VALUE", LANG_REF=LANGUAGE)
            value.text, entry.text, entry.tag = entry.text, None, "CV_ENTRY_ML"
            entry.set("CVE_ID", f"cveid{next(numbers)}")
            if "DESCRIPTION" in entry.attrib:
                value.set("DESCRIPTION", entry.attrib.pop("DESCRIPTION"))
    if old and not root.xpath(f"LANGUAGE[@LANG_ID='{LANGUAGE}']"):
        following = root.xpath("CONSTRAINT | CONTROLLED_VOCABULARY")[0]
        following.addprevious(etree.Element("LANGUAGE", LANG_ID=LANGUAGE, LANG_LABEL="undetermined (und)"))
