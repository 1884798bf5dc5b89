#!/bin/sh
# Runs one bot under bubblewrap, on Linux:
#
#   snake-arena play --entries class --wrapper examples/confine.sh
#
# The bot can read the system's programs and the folder that it is run in, and can write only to a
# /tmp of its own. It has no network, sees no other process, and gets none of your variables.

# Two gigabytes of data for each process.
ulimit -d 2097152

exec bwrap --unshare-all --die-with-parent --new-session --cap-drop ALL \
    --ro-bind /usr /usr --ro-bind-try /etc/alternatives /etc/alternatives \
    --ro-bind-try /bin /bin --ro-bind-try /lib /lib --ro-bind-try /lib64 /lib64 \
    --proc /proc --dev /dev --size 67108864 --tmpfs /tmp \
    --ro-bind . /bot --chdir /bot --remount-ro /dev --remount-ro / \
    --clearenv --setenv PATH /usr/local/bin:/usr/bin:/bin --setenv HOME /tmp \
    --setenv SNAKE_SEED "$SNAKE_SEED" --setenv PYTHONUNBUFFERED 1 \
    --setenv PYTHONSAFEPATH "${PYTHONSAFEPATH-}" \
    -- "$@"
