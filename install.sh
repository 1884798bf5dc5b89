#!/bin/sh
# Installs Snake's programs from a release's archive, and puts them on the PATH.
# The archive must match its line in the file SHA256SUMS, which is beside it.
set -eu

fail() {
    echo "$1" >&2
    exit "${2:-1}"
}

download() {
    curl --fail --silent --show-error --location --output "$work/$2" -- "$1" || fail "Cannot download $1."
}

checksum() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

is_on_path() {
    case ":$PATH:" in
    *":$1:"* | *":$1/:"*) return 0 ;;
    *) return 1 ;;
    esac
}

default_folder() {
    for folder in "$HOME/.local/bin" "$HOME/.cargo/bin" /usr/local/bin; do
        if is_on_path "$folder" && [ -w "$folder" ]; then
            echo "$folder"
            return
        fi
    done
    echo "$HOME/.local/bin"
}

add_to_path() {
    case ${SHELL:-} in
    */zsh) profile=${ZDOTDIR:-$HOME}/.zshrc ;;
    */bash) profile=$HOME/$([ "$(uname)" = Linux ] && echo .bashrc || echo .bash_profile) ;;
    *) profile=$HOME/.profile ;;
    esac
    # shellcheck disable=SC2016 # The profile expands these when it is read.
    line='export PATH="$HOME/.local/bin:$PATH"'
    grep -qsxF "$line" "$profile" || printf '\n%s\n' "$line" >>"$profile"
    echo "$profile now puts that folder on the PATH. Open a new terminal first."
}

main() {
    case ${1:-} in
    *://*.tar.gz | *://*.zip) ;;
    *) fail "Usage: install.sh URL [FOLDER], where URL is that of a .tar.gz or a .zip" 2 ;;
    esac
    archive=${1##*/}
    folder=${2:-$(default_folder)}
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM

    download "$1" "$archive"
    download "${1%/*}/SHA256SUMS" sums
    expected=$(tr -d '\r*' <"$work/sums" | awk -v name="$archive" '$2 == name { print tolower($1) }')
    [ -n "$expected" ] || fail "SHA256SUMS has no line for $archive, so nothing was installed."
    [ "$(checksum <"$work/$archive")" = "$expected" ] || fail "$archive has the wrong checksum, so nothing was installed."

    mkdir "$work/unpacked"
    case $archive in
    *.zip) unzip -q "$work/$archive" -d "$work/unpacked" ;;
    *) tar xzf "$work/$archive" -C "$work/unpacked" ;;
    esac
    for program in "$work"/unpacked/*/snake-*; do
        "$program" --version >/dev/null 2>&1 || fail "The programs in $archive do not run on this machine."
    done
    mkdir -p "$folder"
    install -m 755 "$work"/unpacked/*/snake-* "$folder"
    echo "Snake is installed in $folder. To play, run snake-client."
    [ $# -gt 1 ] || is_on_path "$folder" || add_to_path
}

# This comes last, so that a script which is cut short as it is piped to sh does nothing.
main "$@"
