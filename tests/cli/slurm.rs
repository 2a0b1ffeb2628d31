//! `grader run --slurm`, on a real Slurm of one node that each test starts for itself on loopback.

use std::fs;
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::course::{Course, assert_mentions, has, run, skip};
use crate::shards::{class, unmeasured};

struct Cluster {
    daemons: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    fn start() -> Option<Self> {
        if !has(&["slurmctld", "slurmd", "sbatch", "squeue", "scancel"]) {
            return None;
        }
        // The daemons listen where the machine's name leads, and here they trust every caller.
        let host = rustix::system::uname()
            .nodename()
            .to_string_lossy()
            .into_owned();
        let is_private = (&*host, 0)
            .to_socket_addrs()
            .is_ok_and(|mut all| all.all(|it| it.is_ipv6() || it.ip().is_loopback()));
        if !is_private && !skip(&format!("the name {host} does not lead to loopback alone")) {
            return None;
        }
        let mut cluster = Self {
            daemons: Vec::new(),
            folder: tempfile::tempdir().unwrap(),
        };
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller_port, node_port] =
            listeners.map(|listener| listener.local_addr().unwrap().port());
        let user = run(Command::new("id").arg("-un"), 0).stdout;
        let (user, folder) = (user.trim(), cluster.folder.path().display());
        let settings = format!(
            "ClusterName=test SlurmctldHost=localhost(127.0.0.1) SlurmctldPort={controller_port} SlurmdPort={node_port}
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny AuthType=auth/none CredType=cred/none
             SlurmUser={user} SlurmdUser={user} ProctrackType=proctrack/pgid TaskPlugin=task/none MpiDefault=none
             JobAcctGatherType=jobacct_gather/none SelectType=select/cons_tres SelectTypeParameters=CR_CPU
             SlurmdParameters=config_overrides SchedulerParameters=batch_sched_delay=0,sched_interval=1
             StateSaveLocation={folder}/state SlurmdSpoolDir={folder}/spool
             SlurmctldPidFile={folder}/controller.pid SlurmdPidFile={folder}/node.pid"
        );
        let settings: String = settings
            .split_whitespace()
            .map(|setting| format!("{setting}\n"))
            .collect();
        let node = "NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4\n\
                    PartitionName=main Nodes=ALL Default=YES State=UP\n";
        fs::write(cluster.settings(), settings + node).unwrap();
        // Version 1 is only loaded; version 2 would ask systemd for a cgroup.
        fs::write(
            cluster.folder.path().join("cgroup.conf"),
            "CgroupPlugin=cgroup/v1\n",
        )
        .unwrap();
        ["state", "spool"]
            .iter()
            .for_each(|name| fs::create_dir(cluster.folder.path().join(name)).unwrap());
        for (daemon, args) in [
            ("slurmctld", &["-D"][..]),
            ("slurmd", &["-D", "-N", "node"]),
        ] {
            let log = fs::File::create(cluster.folder.path().join(daemon)).unwrap();
            let child = cluster
                .tool(daemon)
                .args(args)
                .stdout(Stdio::null())
                .stderr(log)
                .spawn()
                .unwrap();
            cluster.daemons.push(child);
            cluster.wait_for("the controller", || {
                TcpStream::connect(("127.0.0.1", controller_port)).is_ok()
            });
        }
        cluster.wait_for("the node", || {
            cluster.ask("sinfo", &["--noheader", "--format=%t"]).trim() == "idle"
        });
        Some(cluster)
    }

    fn settings(&self) -> PathBuf {
        self.folder.path().join("slurm.conf")
    }

    fn tool(&self, name: &str) -> Command {
        let mut command = Command::new(name);
        command
            .env("SLURM_CONF", self.settings())
            .stdin(Stdio::null());
        command
    }

    fn ask(&self, name: &str, args: &[&str]) -> String {
        run(self.tool(name).args(args), 0).stdout
    }

    fn queue(&self) -> String {
        self.ask("squeue", &["--noheader", "--array", "--format=%K=%t:%j %i"])
    }

    fn grader(&self, course: &Course, args: &[&str]) -> Command {
        let mut command = course.command(args);
        // A user's own filters must not hide the grader's jobs from it.
        command
            .env("SLURM_CONF", self.settings())
            .env("SQUEUE_STATES", "PD");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn wait_for(&self, what: &str, is_there: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !is_there() {
            let logs = || {
                ["slurmctld", "slurmd"]
                    .map(|name| fs::read_to_string(self.folder.path().join(name)).ok())
            };
            assert!(
                Instant::now() < deadline,
                "gave up waiting for {what}: {:?}",
                logs()
            );
            std::thread::sleep(Duration::from_millis(50));
        }
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        let _ = self.tool("scancel").arg("--partition=main").output();
        for daemon in &mut self.daemons {
            let _ = daemon.kill().and_then(|()| daemon.wait());
        }
    }
}

fn leftovers(course: &Course) -> Vec<String> {
    let names = fs::read_dir(&course.root)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with('.')).collect()
}

#[test]
fn a_shard_that_is_cancelled_midway_runs_again() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let mut course = class();
    // The second submission that is dealt, and so the second shard's.
    course.write("submissions/bo/double", "#!/bin/sh\nsleep 2; echo 41\n");
    let awkward = course.outside.path().join("it's 100%a $HOME");
    fs::rename(&course.root, &awkward).unwrap();
    course.root = awkward;
    let args = [
        "run",
        "--slurm",
        "3",
        "--sbatch",
        "--job-name='week 1' --time=5",
        "--format",
        "json",
    ];
    let grader = cluster.grader(&course, &args).spawn().unwrap();
    let running = || {
        cluster
            .queue()
            .lines()
            .find_map(|line| line.strip_prefix("2=R:week 1 ").map(String::from))
    };
    cluster.wait_for("the second shard", || running().is_some());
    let job = running().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    cluster.ask("scancel", &[&job]);
    let output = grader.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    assert_mentions(
        &stderr,
        &[
            "with 3 shards",
            "shard 2/3 was lost",
            "CANCELLED",
            "with 1 shard",
            "2/3 is done",
        ],
    );
    assert_eq!(
        unmeasured(serde_json::from_slice(&output.stdout).unwrap()),
        unmeasured(course.document(&["run"], 0))
    );
    assert_eq!(leftovers(&course), [""; 0]);
}

#[test]
fn an_interrupt_cancels_our_jobs_and_no_others() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let course = class();
    cluster.ask(
        "sbatch",
        &[
            "--hold",
            "--job-name=other",
            "--output=/dev/null",
            "--wrap=true",
        ],
    );
    course.write("submissions/ada/double", "#!/bin/sh\nsleep 6\n");
    // One job takes the whole node, so the other waits.
    let mut grader = cluster
        .grader(&course, &["--slurm", "2", "-j", "4"])
        .spawn()
        .unwrap();
    cluster.wait_for("the job array", || {
        ["1=R:grader", "2=PD:grader"]
            .iter()
            .all(|job| cluster.queue().contains(job))
    });
    kill_process(Pid::from_child(&grader), Signal::INT).unwrap();
    assert_eq!(grader.wait().unwrap().code(), Some(130));
    cluster.wait_for("the jobs' end", || !cluster.queue().contains("grader"));
    assert_eq!(
        cluster.ask(
            "squeue",
            &["--noheader", "--states=all", "--format=%j=%t", "--sort=j"]
        ),
        "grader=CA\ngrader=CA\nother=PD\n"
    );
    assert_eq!(leftovers(&course), [""; 0]);

    let refused = |options: &str| {
        run(
            &mut cluster.grader(&course, &["--slurm", "2", "--sbatch", options]),
            2,
        )
        .stderr
    };
    assert_mentions(refused("--partition=absent"), &["sbatch failed", "absent"]);
    assert_mentions(refused("--array=1-9"), &["cannot take --array"]);
}

#[test]
fn a_shard_that_always_fails_ends_the_run_with_its_message() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let course = class();
    // The nodes get an environment in which no grader can start.
    let args = [
        "--slurm",
        "1",
        "--sbatch=--export=ALL,LD_TRACE_LOADED_OBJECTS=1",
    ];
    assert_mentions(
        run(&mut cluster.grader(&course, &args), 2).stderr,
        &["shard 1/1 failed 3 times", ".so"],
    );
    assert_eq!(leftovers(&course), [""; 0]);
}
