import os
import shutil
import subprocess

import pytest


def installed(program):
    return shutil.which(program) or (pytest.fail if os.environ.get("CI") else pytest.skip)(f"No {program}")


def poppler(tool, pdf, *arguments):
    return subprocess.run(
        [installed(tool), "-", *arguments], input=pdf, check=True, capture_output=True
    ).stdout


def recalculate(folder):
    """Has LibreOffice work out every workbook in the folder, and returns the folder of its copies."""
    office = installed("soffice")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [office, profile, "--headless", "--convert-to", "xlsx", "--outdir", folder / "out"]
    subprocess.run([*command, *folder.glob("*.xlsx")], check=True, capture_output=True)
    return folder / "out"
