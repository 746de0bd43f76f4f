# Cleans up after plansight, however it ends. src/linux/janitor.rs starts this.
# $1 is the scratch folder and $2 the mark of its processes. $3 is set where an earlier janitor has died.
# shellcheck shell=dash disable=SC2094 # the journal is only read
trap '' INT TERM HUP QUIT
PATH=$PATH:/usr/bin:/bin
journal=$1/janitor.journal groups='' is_needed=''

# Each line of the input lists the process groups that are running. The input ends when plansight does.
while read -r line; do groups=$line; done
for group in $groups; do kill -s KILL -- "-$group"; done
[ -e "$1" ] || exit 0
for _ in 1 2 3 4 5; do
    marked=$(grep -lsw "$2" /proc/[0-9]*/limits)
    [ "$marked" ] || break
    for file in $marked; do
        process=${file#/proc/}
        kill -s KILL "${process%/*}"
    done
done

# Each line of the journal is a path, after `-` if it is to go, or else after the name of what is to take its place.
[ ! -e "$journal" ] || while IFS= read -r line; do
    kept=${line%% *} path=${line#* }
    if [ "$3" ] && [ "$path" -nt "$journal" ]; then
        continue # somebody has used the name since
    elif [ "$kept" = - ]; then
        if [ -e "$path" ] || [ -L "$path" ]; then rm -rf -- "$path"; fi
    elif [ -e "$1/$kept" ]; then
        [ ! -d "$path" ] || rm -rf -- "$path"
        mv -f -- "$1/$kept" "$path" || cmp -s -- "$1/$kept" "$path" || is_needed=1
    fi
done <"$journal"

# What could not be put back waits for the next run.
[ ! "$is_needed" ] || exec rm -rf -- "$1/work"
for _ in 1 2 3; do
    rm -rf -- "$1" && break
    chmod -R u+rwx -- "$1"
done
