# shellcheck shell=bash
# Finds or installs what the scripts need. What is on PATH is used. What is missing comes from Debian,
# or from conda-forge into a cache outside the clone. Progress goes to standard error.

JDK_VERSION=25
KUBERNETES_VERSION=1.34.3

root=$(readlink -f "${BASH_SOURCE[0]%/*}/../..")
cache=${XDG_CACHE_HOME:-${HOME:-/root}/.cache}/foghorn

say() { echo "foghorn: $*" >&2; }
die() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# Sets as_root to the words that go before a command which needs root.
need_root() {
    as_root=()
    ((EUID != 0)) || return 0
    have sudo || die "$1 needs root. Run this as root, or install sudo."
    as_root=(sudo)
}

# from_debian PACKAGE
from_debian() {
    have apt-get || return 1
    need_root "installing $1"
    say "installing $1 from Debian"
    "${as_root[@]}" apt-get update -qq >&2
    # A package starts its system service unless policy-rc.d forbids it. One that the machine has already stands.
    # shellcheck disable=SC2016
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive sh -ec '
        policy=/usr/sbin/policy-rc.d
        if [ ! -e $policy ]; then
            trap "rm -f $policy" EXIT
            trap "exit 1" HUP INT TERM
            printf "#!/bin/sh\nexit 101\n" >$policy
            chmod +x $policy
        fi
        apt-get install -qq --no-install-recommends "$1"' install "$1" >&2
}

# from_conda_forge FOLDER PACKAGE...
from_conda_forge() {
    local prefix=$cache/$1 conda
    shift
    for conda in micromamba mamba conda; do
        have "$conda" || continue
        say "installing $* from conda-forge into $prefix"
        rm -rf "$prefix"
        "$conda" create --yes --quiet --prefix "$prefix" --override-channels -c conda-forge "$@" >&2
        return
    done
    return 1
}

# need PROGRAM DEBIAN_PACKAGE
need() {
    have "$1" || from_debian "$2" || die "$1 is missing. Install it (in Debian, the package $2)."
}

# Exports JAVA_HOME, or fails.
find_jdk() {
    local home on_path
    on_path=$(readlink -f "$(command -v javac)") || true
    for home in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
        ~/.sdkman/candidates/java/* ~/.jdks/* "$cache/jdk-$JDK_VERSION/lib/jvm"; do
        if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"${JDK_VERSION}[.\"]" "$home/release"; then
            export JAVA_HOME=$home
            return
        fi
    done
    return 1
}

need_jdk() {
    find_jdk && return
    from_conda_forge "jdk-$JDK_VERSION" "openjdk=$JDK_VERSION" || from_debian "openjdk-$JDK_VERSION-jdk-headless" || true
    find_jdk || die "JDK $JDK_VERSION is missing. Install one and set JAVA_HOME, or put micromamba, mamba or conda on PATH."
}

need_lab_tools() {
    export PATH=$PATH:/usr/sbin:/sbin:$cache/kubernetes-$KUBERNETES_VERSION/bin:$cache/etcd/bin
    need_root "the lab"
    need unshare util-linux
    need nsenter util-linux
    need setpriv util-linux
    need mount mount
    need ip iproute2
    need nft nftables
    need conntrack conntrack
    # conda-forge first: Debian's package also starts etcd as a system service.
    have etcd || from_conda_forge etcd etcd || need etcd etcd-server

    local packages=(kubernetes-{server,node,client}"=$KUBERNETES_VERSION")
    { have kube-apiserver && have kube-proxy && have kubectl; } ||
        from_conda_forge "kubernetes-$KUBERNETES_VERSION" "${packages[@]}" ||
        die "the lab needs kube-apiserver, kube-proxy and kubectl. Put them on PATH, or put micromamba, mamba" \
            "or conda there, and they will be installed from conda-forge (${packages[*]})."
}

# need_router PROGRAM DEBIAN_PACKAGE SERVICE
need_router() {
    have "$1" && return
    need "$1" "$2"
    # Only the lab is to run it, also after the next boot.
    ! have systemctl || "${as_root[@]}" systemctl disable --quiet "$3" || true
}

need_routers() {
    need_router bird bird2 bird
    need_router vtysh frr frr
    need_router gobgpd gobgpd gobgpd
    need tshark tshark
}

maven() {
    need_jdk
    (cd "$root" && ./mvnw --batch-mode --no-transfer-progress "$@")
}
