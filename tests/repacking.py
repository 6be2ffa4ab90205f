"""Project files with something changed inside."""

import io
import json
import zipfile

from regression_core.project import archive


def repacked(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as old:
        members = {name: old.read(name) for name in old.namelist()}
    change(members)
    with zipfile.ZipFile(output := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as new:
        for name, member in members.items():
            new.writestr(name, member)
    return output.getvalue()


def edited(content, edit):
    def change(members):
        edit(choices := json.loads(members[archive.CHOICES]))
        members[archive.CHOICES] = json.dumps(choices)

    return repacked(content, change)
