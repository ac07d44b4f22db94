package command

import "testing"

// Each row is something that the program's manual or source says.

func TestClientsByTheirManuals(t *testing.T) {
	commands(t, `
curl --ssl-sessions cache.bin --haproxy-clientip 192.0.2.9 --knownhosts hosts.txt localhost ⇒ curl → localhost
wget --hsts-file hsts.db --max-redirect 0 localhost ⇒ wget → localhost
wget --dns-servers=192.0.2.1 a.test ⇒ wget → 192.0.2.1, wget → a.test
wget --input-metalink=list.meta4 ⇒ wget
mosh --predict always a.test ⇒ mosh → a.test
rsync -e «ssh -p 22 -J j.test» a a.test:b ⇒ rsync → a.test, ssh → j.test
rsync --files-from=a.test:/list :/a b ⇒ rsync → a.test
rsync -h --zc zstd a a.test:b ⇒ rsync → a.test
nc -c bash -o dump.hex a.test 80 ⇒ nc → a.test
ncat --ssl-alpn h2 a.test 443 ⇒ ncat → a.test
ncat --vsock 2 80 ⇒
telnet --user me a.test ⇒ telnet → a.test
ftp -s 192.0.2.9 a.test ⇒ ftp → a.test
ftp -u ftp://a.test/in/ notes.txt ⇒ ftp → ftp://a.test/in/
lftp -e «open a.test» ⇒ lftp
traceroute -M icmp --source 192.0.2.9 a.test ⇒ traceroute → a.test
mtr --report-cycles 5 --interface eth0 a.test ⇒ mtr → a.test
mtr -F hosts.txt ⇒ mtr
arping -s 192.0.2.9 192.0.2.1 ⇒ arping → 192.0.2.1
fping -S 192.0.2.9 a.test ⇒ fping → a.test
fping -a ⇒ fping
fping -g 192.0.2.0/24 ⇒ fping
dig a.test HTTPS ⇒ dig → a.test
dig +trace @127.0.0.1 a.test ⇒ dig, dig → 127.0.0.1
delv -a root.key a.test ⇒ delv → a.test
openssl cmp -server ca.test:80 ⇒ openssl cmp → ca.test:80
psql «dbname=app host=db.test» ⇒ psql → db.test
psql -d «host=db.test hostaddr=192.0.2.1» ⇒ psql → 192.0.2.1
psql «host=/run/postgresql» ⇒
pg_dump service=prod ⇒ pg_dump
psql --output ① app ⇒
pg_dump --exclude-table ① -E ② app ⇒`)
}

func TestGitAndGoByTheirManuals(t *testing.T) {
	commands(t, `
git ls-remote -h https://a.test/r ⇒ git ls-remote → https://a.test/r
git fetch -h ⇒
git fetch --submodule-prefix ./sub origin ⇒ git fetch
git push --recurse-submodules check https://a.test/r ⇒ git push → https://a.test/r
git clone --recurse-submodules /srv/repo ⇒ git clone
git submodule add ../lib.git ⇒ git submodule add
git submodule add /srv/lib.git ⇒
git submodule add git@a.test:lib.git ⇒ git submodule add → a.test
git subtree add -P lib https://a.test/r main ⇒ git subtree add → https://a.test/r
git lfs smudge ⇒ git lfs smudge
git lfs prune ⇒
git lfs prune --verify-remote ⇒ git lfs prune
git http-push https://a.test/r main ⇒ git http-push
git p4 sync ⇒ git p4 sync
git maintenance start ⇒ git maintenance start
git maintenance run --task=prefetch ⇒ git maintenance run
git maintenance run --schedule=hourly ⇒ git maintenance run
git maintenance run --task gc ⇒
git rebase -x «git push» main ⇒ git push
git for-each-repo --config=all fetch ⇒ ?
go doc -http ⇒ go doc
go doc fmt ⇒
go bug ⇒ ?`)
}

func TestPackageManagersByTheirManuals(t *testing.T) {
	commands(t, `
yarn ⇒ yarn, ?
yarn --frozen-lockfile ⇒ yarn, ?
yarn build ⇒ ?
yarn --version ⇒
pnpm -w add x ⇒ pnpm add
npm -w install test ⇒ ?
npm install --offline ⇒
npm install --offline=false ⇒ npm install
npm test --offline ⇒ ?
npm install --registry=http://localhost --proxy=http://p.test ⇒ npm install → http://localhost, npm install → http://p.test
npm v x ⇒ npm v
npm dist-tag ls x ⇒ npm dist-tag
npm uninstall x ⇒ npm uninstall
npm init -y ⇒ ?
npm init vite ⇒ npm init, ?
npm cache add x ⇒ npm cache add
npm exec -- tool https://a.test ⇒ npm exec, ?
pnpm dlx tool --help ⇒ pnpm dlx, ?
pnpm exec tool ⇒ ?
npx --no tool ⇒ npx, ?
npx --offline tool ⇒ ?
cargo run --offline ⇒ ?
pip install --no-index -f https://a.test/wheels x ⇒ pip install → https://a.test/wheels
pip install --no-index -c https://a.test/c.txt x ⇒ pip install → https://a.test/c.txt
pip --trusted-host install list ⇒
pip install -h ⇒
apt-get satisfy x ⇒ apt-get satisfy
apt-get --just-print install x ⇒`)
}

func TestContainerToolsByTheirManuals(t *testing.T) {
	commands(t, `
docker container run alpine ⇒ docker container run, ?
docker run -v a:b --pull never alpine ⇒ ?
docker run --pull=never alpine ⇒ ?
docker run --pull=always alpine --help ⇒ docker run, ?
docker image build . ⇒ docker image build
docker builder build . ⇒ docker builder build
docker import https://a.test/root.tar ⇒ docker import → https://a.test/root.tar
docker image import root.tar ⇒
docker plugin install x ⇒ docker plugin install
docker trust inspect x ⇒ docker trust inspect
docker swarm join a.test:2377 ⇒ docker swarm join
docker service create x ⇒ docker service create
docker stack deploy x ⇒ docker stack deploy
docker manifest create all one ⇒ docker manifest create
docker compose run app tool --help ⇒ docker compose run
docker container exec c tool ⇒ ?
helm template r ./chart -s templates/a.yaml ⇒
helm template r stable/nginx ⇒ helm template
helm template r ① ⇒ ?
helm inspect values oci://reg.test/c ⇒ helm inspect → oci://reg.test/c
helm template ./chart --validate ⇒ helm template
helm lint . -f https://a.test/v.yaml ⇒ helm lint → https://a.test/v.yaml
helm install r ./c --description https://a.test ⇒ helm install
helm package -u . ⇒ helm package
helm un r ⇒ helm un
helm dependencies build ⇒ helm dependencies build
helm plugin add x ⇒ helm plugin add
helm registry login -u me reg.test ⇒ helm registry login → reg.test
helm repo add --ca-file ca.pem r https://a.test ⇒ helm repo add → https://a.test
helm diff upgrade r c ⇒ ?
helm version ⇒
kubectl config set-cluster c --server=https://a.test ⇒
kubectl --request-timeout 5s config view ⇒
kubectl -s http://localhost apply -f https://a.test/x ⇒ kubectl → http://localhost, kubectl → https://a.test/x
kubectl logs -f pod ⇒ kubectl logs
gcloud app deploy --version v1 ⇒ gcloud
aws eks create-cluster --version=1.30 ⇒ aws
aws --version ⇒`)
}

func TestWrappersByTheirManuals(t *testing.T) {
	commands(t, `
runuser -l app -c «curl a.test» ⇒ curl → a.test
runuser --user=app -- curl a.test ⇒ curl → a.test
su - app --session-command «curl a.test» ⇒ curl → a.test
su app job.sh ⇒ ?
script -E never -c «curl a.test» ⇒ curl → a.test
watch -q 3 curl a.test ⇒ curl → a.test
strace -a 40 --output log curl a.test ⇒ curl → a.test
chroot --userspec app /srv curl a.test ⇒ curl → a.test
chrt -d -T 5 0 curl a.test ⇒ curl → a.test
unshare --propagation slave curl a.test ⇒ curl → a.test
nsenter -m/proc/1/ns/mnt curl a.test ⇒ curl → a.test
systemd-run --on-active 30 curl a.test ⇒ curl → a.test
systemd-run -H me@a.test true ⇒ systemd-run → a.test
xargs -eEND curl a.test ⇒ curl, curl → a.test
xargs -iFILE_d curl a.test ⇒ curl, curl → a.test
find . -exec echo {} ; -exec scp {} a.test: ; ⇒ scp → a.test
sh -c «echo 'curl a.test' | sudo -s» ⇒ curl → a.test`)
}
