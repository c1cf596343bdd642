# `uv run` for Windows, on a computer that may have no uv. It installs one in .uv, for this project alone.
$env:UV_UNMANAGED_INSTALL = Join-Path $PSScriptRoot ".uv"
$uv = Join-Path $env:UV_UNMANAGED_INSTALL "uv.exe"

if (-not (Test-Path -LiteralPath $uv)) {
    Invoke-RestMethod https://astral.sh/uv/install.ps1 -ErrorAction Stop | Invoke-Expression
}
# Some dependencies have no wheels for Windows on ARM, which runs an x64 Python too.
& $uv run --project $PSScriptRoot --python cpython-3.13-windows-x86_64-none @args
exit $LASTEXITCODE
