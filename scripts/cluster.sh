#!/usr/bin/env bash
# Runs a command beside a throwaway Kubernetes cluster of three nodes, which are also hosts for ssh.
#
# Usage, as root on Debian 12 with cgroup v1 and micromamba: scripts/cluster.sh COMMAND...
#
# All of it lives in namespaces that end with the command. They have no uplink, so build first.
# The command is at 10.77.0.1. Node nN is the network namespace nN at 10.77.0.1N, behind the link vN,
# and ssh knows the three as a, b and c. Each has the images busybox:1.37 and, if node is on PATH,
# local.test/node:1. There is no DNS, and there are no Services.
set -euo pipefail

readonly kubernetes_release=1.34.3
readonly tools=${XDG_CACHE_HOME:-$HOME/.cache}/routebench-test-cluster
readonly debian=$tools/debian
readonly busybox_image=docker.io/library/busybox:1.37
readonly nodes=(1 2 3) aliases=(none a b c) gateway=10.77.0.1
PATH=$tools/kubernetes/bin:$PATH:$debian/usr/bin:$debian/usr/sbin

# Debian's packages are only unpacked, since installing them would enable their services.
fetch_tools() {
    if [[ ! -x $tools/kubernetes/bin/kubelet ]]; then
        micromamba create --yes --quiet --prefix "$tools/kubernetes" --override-channels --channel conda-forge \
            etcd kubernetes-{client,node,server}=$kubernetes_release
    fi
    if [[ ! -d $debian ]]; then
        apt-get update -qq
        (cd "$1" && apt-get download -qq -o APT::Sandbox::User=root \
            busybox-static containerd containernetworking-plugins runc openssh-server libwrap0 libnsl2)
        for package in "$1"/*.deb; do dpkg --extract "$package" "$debian.part"; done
        mv "$debian.part" "$debian"
    fi
}

# Control groups outlive a namespace.
sweep() {
    local controllers group
    while IFS=: read -r _ controllers group; do
        controllers=${controllers#name=}
        find "/sys/fs/cgroup/${controllers:-unified}$group/k8s.io" -depth -type d -delete 2>/dev/null || true
    done </proc/self/cgroup
    rm -rf "$1"
}

if [[ -z ${ROUTEBENCH_CLUSTER:-} ]]; then
    work=$(mktemp -d)
    trap 'sweep "$work"' EXIT
    chmod 755 "$work"
    fetch_tools "$work" >&2
    ROUTEBENCH_CLUSTER=$work unshare --cgroup --ipc --mount --net --pid --uts --fork --kill-child --mount-proc bash "$0" "$@"
    exit
fi
readonly work=$ROUTEBENCH_CLUSTER

retry() {
    local deadline=$((SECONDS + 120))
    until "$@" >/dev/null 2>&1; do
        if ((SECONDS > deadline)); then
            echo "The cluster did not come up: '$*' kept failing." >&2
            tail --lines 5 "$work"/*.log >&2
            exit 1
        fi
        sleep 0.5
    done
}

# cover FILE hides a file behind standard input, in this namespace alone.
cover() {
    local copy
    copy=$(mktemp --tmpdir="$work")
    cat >"$copy"
    chmod 644 "$copy"
    mount --bind "$copy" "$1"
}

prepare_mounts() {
    local controller
    mount --make-rprivate /
    mount --types tmpfs tmpfs /run
    # A kubelet would otherwise change these for the whole machine.
    mount --bind --read-only /proc/sys/kernel /proc/sys/kernel
    mount --bind --read-only /proc/sys/vm /proc/sys/vm
    cover /proc/sys/kernel/panic <<<10
    cover /proc/sys/kernel/panic_on_oops <<<1
    cover /proc/sys/vm/overcommit_memory <<<1
    mount --types tmpfs tmpfs /sys/fs/cgroup
    for controller in blkio cpu cpuacct cpuset devices freezer memory pids none,name=systemd; do
        mount --mkdir --types cgroup --options "$controller" cgroup "/sys/fs/cgroup/${controller#*=}"
    done
    mount --mkdir --types cgroup2 cgroup2 /sys/fs/cgroup/unified
}

lay_network() {
    local n peer
    ip -batch - <<END
link set lo up
link add name switch up type bridge
address add $gateway/24 dev switch
END
    for n in "${nodes[@]}"; do
        ip -batch - <<END
netns add n$n
link add name v$n master switch up type veth peer name eth0 netns n$n
route add 10.79.$n.0/24 via $gateway$n
END
        ip -netns "n$n" -batch - <<END
link set lo up
link set eth0 up
address add $gateway$n/24 dev eth0
route add default via $gateway
$(for peer in "${nodes[@]}"; do ((peer == n)) || echo "route add 10.79.$peer.0/24 via $gateway$peer"; done)
END
    done
}

# pack_image NAME [PROGRAM] makes an archive of busybox, and of the program with its libraries.
pack_image() {
    local folder root digest
    folder=$(mktemp --directory --tmpdir="$work")
    root=$folder/root
    install -D "$debian/bin/busybox" "$root/bin/busybox"
    chroot "$root" /bin/busybox --install -s /bin
    if (($# > 1)); then
        install "$2" "$root/bin/"
        ldd "$2" | grep --only-matching '/[^ ]*' | xargs cp --dereference --parents --target-directory "$root"
    fi
    tar --create --directory "$root" --file "$folder/layer" .
    digest=$(sha256sum <"$folder/layer")
    cat >"$folder/config" <<END
{"os": "linux", "architecture": "$(dpkg --print-architecture)", "config": {"Cmd": ["/bin/sleep", "inf"], "Env": ["PATH=/bin"]},
 "rootfs": {"type": "layers", "diff_ids": ["sha256:${digest%% *}"]}}
END
    echo "[{\"RepoTags\": [\"$1\"], \"Config\": \"config\", \"Layers\": [\"layer\"]}]" >"$folder/manifest.json"
    tar --create --directory "$folder" --file "$folder.image" manifest.json config layer
    rm -r "$folder"
}

start_control_plane() {
    local token=$SRANDOM$SRANDOM$SRANDOM$SRANDOM component
    export KUBECONFIG=$work/kubeconfig
    cat >"$KUBECONFIG" <<END
current-context: test
clusters: [{name: test, cluster: {server: "https://$gateway:6443", insecure-skip-tls-verify: true}}]
users: [{name: admin, user: {token: "$token"}}]
contexts: [{name: test, context: {cluster: test, user: admin}}]
END
    echo "$token,admin,admin,system:masters" >users.csv
    openssl genpkey -quiet -algorithm RSA -out signing.key
    etcd --unsafe-no-fsync --data-dir etcd &>etcd.log &
    kube-apiserver --advertise-address $gateway --etcd-servers http://127.0.0.1:2379 --cert-dir certificates \
        --authorization-mode RBAC --token-auth-file users.csv --service-cluster-ip-range 10.78.0.0/24 \
        --service-account-issuer https://local.test --service-account-{key,signing-key}-file=signing.key \
        --kubelet-preferred-address-types InternalIP &>apiserver.log &
    retry kubectl get --raw /readyz
    for component in controller-manager scheduler; do
        "kube-$component" --kubeconfig "$KUBECONFIG" --secure-port 0 --leader-elect=false &>"$component.log" &
    done
}

start_node() {
    local name=n$1 home=$work/n$1 socket=/run/n$1.sock
    mkdir --parents "$home/cni" "$home/logs"
    cat >"$home/cni/pods.conflist" <<END
{"name": "pods", "cniVersion": "1.0.0", "plugins": [{"type": "bridge", "isDefaultGateway": true,
  "ipam": {"type": "host-local", "dataDir": "$home/addresses", "subnet": "10.79.$1.0/24"}}]}
END
    cat >"$home/containerd.toml" <<END
version = 2
root = "$home/containerd"
state = "/run/$name"
grpc = { address = "$socket" }
[plugins]
"io.containerd.internal.v1.opt" = { path = "$home/opt" }
[plugins."io.containerd.grpc.v1.cri"]
cni = { conf_dir = "$home/cni", bin_dir = "$debian/usr/lib/cni" }
restrict_oom_score_adj = true
sandbox_image = "$busybox_image"
END
    cat >"$home/kubelet.yaml" <<END
kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
cgroupsPerQOS: false
containerRuntimeEndpoint: unix://$socket
enforceNodeAllocatable: []
evictionHard: {}
failSwapOn: false
featureGates: {KubeletInUserNamespace: true}
imageGCHighThresholdPercent: 100
makeIPTablesUtilChains: false
podLogsDir: $home/logs
volumePluginDir: $home/plugins
END
    nsenter "--net=/run/netns/$name" unshare --mount bash -e &>"$name.log" <<END &
for folder in /var/lib /var/log; do mount --types tmpfs tmpfs \$folder; done
mount --make-rshared /
containerd --config "$home/containerd.toml" &
for image in "$work"/*.image; do
    until ctr --address $socket --namespace k8s.io images import "\$image"; do sleep 0.5; done
done
exec kubelet --hostname-override $name --node-ip $gateway$1 --config "$home/kubelet.yaml" \
    --kubeconfig "$KUBECONFIG" --root-dir "$home/kubelet" --cert-dir "$home/certificates"
END
}

# The keys are made here and checked as usual. The user is not root.
start_ssh() {
    local n user=bench libraries=("$debian"/usr/lib/*-linux-*)
    install --directory --owner 4242 "$work/$user" "$work/$user/tmp"
    mkdir /run/sshd
    { grep --invert-match '^sshd:' /etc/passwd && echo "sshd:*:4241:4241::/run/sshd:/bin/false" && echo "$user:*:4242:4242::$work/$user:/bin/sh"; } |
        cover /etc/passwd
    ssh-keygen -q -t ed25519 -N '' -f host.key
    ssh-keygen -q -t ed25519 -N '' -f user.key
    for n in "${nodes[@]}"; do
        echo "$gateway$n $(<host.key.pub)" >>known_hosts
        printf 'Host %s\nHostName %s\n' "${aliases[n]}" "$gateway$n" >>ssh_config
        LD_LIBRARY_PATH=${libraries[0]} nsenter "--net=/run/netns/n$n" "$debian/usr/sbin/sshd" -D -e -f /dev/null -h "$work/host.key" \
            -o "AuthorizedKeysFile $work/user.key.pub" -o "SetEnv TMPDIR=$work/$user/tmp" -o 'StrictModes no' -o 'PidFile none' &>"sshd$n.log" &
    done
    printf '%s\n' 'Host *' "User $user" "IdentityFile $work/user.key" 'IdentitiesOnly yes' 'StrictHostKeyChecking yes' \
        "UserKnownHostsFile $work/known_hosts" >>ssh_config
    cover /etc/ssh/ssh_config <ssh_config
}

pushd "$work" >/dev/null
prepare_mounts
lay_network
start_ssh
pack_image $busybox_image
if command -v node >/dev/null; then pack_image local.test/node:1 "$(node --print process.execPath)"; fi
start_control_plane
for n in "${nodes[@]}"; do start_node "$n"; done
for n in "${nodes[@]}"; do retry kubectl wait --timeout 0 --for condition=Ready "node/n$n"; done
retry kubectl get serviceaccount default
popd >/dev/null
"$@"
