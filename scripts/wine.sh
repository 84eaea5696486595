#!/bin/sh
# Runs the tests on Windows Python under Wine: `wine.sh [PYTEST ARGUMENTS]`, or `wine.sh python ARGUMENTS`.
# It needs Debian on x64, micromamba, the .venv that `npm test` makes, and these packages:
#   wine wine64 gcc-mingw-w64-x86-64-win32 libz-mingw-w64-dev dpkg-dev make
set -eu
cd "$(dirname "$0")/.."
rig=${STILLTRUE_TEST_WINE:-$PWD/build/wine}
drive=Z:$(printf %s "$rig" | tr / '\\')
mingw=x86_64-w64-mingw32

windows() {
  # Python cannot start under Wine with a file or /dev/null as its input or output, so all of them are pipes.
  : | {
    env -i PATH="$PATH" LANG=C.UTF-8 HOME="$rig/home" WINEPREFIX="$rig/prefix" WINEDEBUG=-all \
      WINEDLLOVERRIDES='winedbg.exe,winemenubuilder.exe,mscoree,mshtml=d' \
      WINEPATH="$drive\\python;$drive\\python\\Scripts;$drive\\python\\Library\\bin;$drive\\git\\bin" \
      wine "$@" 2>&1 && status=0 || status=$?
    echo "$status" >"$rig/status.$$"
  } | cat
  read -r status <"$rig/status.$$"
  rm "$rig/status.$$"
  return "$status"
}

make_prefix() {
  windows winecfg -v win10
  # Wheels that are built with Rust get random numbers from a library that Wine 8 lacks.
  $mingw-gcc -shared -o "$rig/prefix/drive_c/windows/system32/bcryptprimitives.dll" -x c - <<C
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
C
}

# Debian's source of git, compiled for Windows. It has only the built-in commands.
make_git() (
  mkdir -p "$rig/source/lists/partial" "$rig/git/bin" "$rig/git/libexec/git-core"
  cd "$rig/source"
  sed 's/^Types: deb$/Types: deb-src/' /etc/apt/sources.list.d/debian.sources >debian.sources
  set -- -qq -o Dir::Etc::SourceParts="$PWD" -o Dir::Etc::SourceList=/dev/null -o Dir::State::Lists="$PWD/lists" -o Dir::Cache="$PWD"
  apt-get "$@" update
  apt-get "$@" source git
  cd git-*/
  # File names have a case here, and Wine's pipes have no name for the terminal test to read.
  sed -i -E 's/#include <(NTSecAPI|Psapi|tlHelp32)\.h>/\L&/' wrapper.c compat/win32/*.c
  sed -i 's/-DDETECT_MSYS_TTY//' config.mak.uname
  make -s -j2 git.exe uname_S=MINGW uname_R=3 MSYSTEM=MINGW64 CC=$mingw-gcc AR=$mingw-ar RC="$mingw-windres -O coff" \
    CFLAGS=-w LDFLAGS=-static NO_CURL=1 NO_OPENSSL=1 NO_EXPAT=1 NO_GETTEXT=1 NO_ICONV=1 \
    NEEDS_LIBICONV= HAVE_LIBCHARSET_H= USE_LIBPCRE= USE_GETTEXT_SCHEME= USE_NED_ALLOCATOR=
  # To clone, git runs `sh -c "git-upload-pack '/C:/path'"`. This does that, and nothing else.
  $mingw-gcc -o "$rig/git/libexec/git-core/sh.exe" -x c - <<'C'
#include <process.h>
#include <string.h>
int main(int count, char **words) {
  if (count < 3 || strcmp(strtok(words[2], "'"), "git-upload-pack ")) return 127;
  char *path = strtok(NULL, "'");
  return _spawnlp(_P_WAIT, "git", "git", "upload-pack", path + (*path == '/'), NULL);
}
C
  cp git.exe "$rig/git/bin/"
)

make_python() {
  rm -rf "$rig/python"
  CONDA_OVERRIDE_WIN=10 micromamba create --yes --quiet --prefix "$rig/python" --platform win-64 \
    --override-channels --channel conda-forge python=3.11
  # pip would read the markers as on Linux.
  pins=$(grep '^[a-z]' scripts/requirements.txt | grep -v "== '\(darwin\|emscripten\)'" | cut -d' ' -f1)
  .venv/bin/python -m pip install --quiet --no-deps --no-compile --upgrade --only-binary :all: \
    --platform win_amd64 --python-version 3.11 --target "$rig/python/Lib/site-packages" pip $pins
  cp scripts/requirements.txt "$rig/python/"
}

mkdir -p "$rig/home"
[ -f "$rig/prefix/drive_c/windows/system32/bcryptprimitives.dll" ] || make_prefix
[ -f "$rig/git/bin/git.exe" ] || make_git
cmp -s scripts/requirements.txt "$rig/python/requirements.txt" || make_python
[ -f "$rig/python/Scripts/stilltrue.exe" ] ||
  windows python -m pip install --quiet --no-index --no-deps --no-build-isolation --editable .

[ "${1-}" = python ] || set -- python -m pytest --quiet -rfE "$@"
windows "$@"
