//! Tests `grader run --slurm` on a real Slurm cluster of one node, which each test starts for
//! itself on the loopback interface.

use std::fs;
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use tempfile::TempDir;

use crate::shards::{class, without_measurements};
use crate::support::*;

struct Cluster {
    daemons: Vec<Child>,
    folder: TempDir,
}

impl Cluster {
    fn start() -> Option<Self> {
        require!("slurmctld", "slurmd", "sbatch", "squeue", "scancel");
        if let Err(reason) = check_host_is_loopback() {
            report_skip(&reason);
            return None;
        }
        let mut cluster = Self {
            daemons: Vec::new(),
            folder: tempfile::tempdir().unwrap(),
        };
        let controller_port = cluster.configure();
        for (daemon, args) in [
            ("slurmctld", &["-D"][..]),
            ("slurmd", &["-D", "-N", "node"]),
        ] {
            let log = fs::File::create(cluster.folder.path().join(daemon)).unwrap();
            let mut command = cluster.tool(daemon);
            command.args(args).stdout(Stdio::null()).stderr(log);
            cluster.daemons.push(command.spawn().unwrap());
            cluster.wait_for("the controller", || {
                TcpStream::connect(("127.0.0.1", controller_port)).is_ok()
            });
        }
        cluster.wait_for("the node", || {
            cluster
                .query("sinfo", &["--noheader", "--format=%t"])
                .trim()
                == "idle"
        });
        Some(cluster)
    }

    /// Writes the cluster's configuration with two free ports, and returns the controller's port.
    fn configure(&self) -> u16 {
        let listeners = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
        let [controller_port, node_port] =
            listeners.map(|listener| listener.local_addr().unwrap().port());
        let user = run(Command::new("id").arg("-un"), 0).stdout;
        let user = user.trim();
        let folder = self.folder.path().display();
        let settings = format!(
            "ClusterName=test SlurmctldHost=localhost(127.0.0.1)
             SlurmctldPort={controller_port} SlurmdPort={node_port}
             CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
             AuthType=auth/none CredType=cred/none SlurmUser={user} SlurmdUser={user}
             ProctrackType=proctrack/pgid TaskPlugin=task/none MpiDefault=none
             JobAcctGatherType=jobacct_gather/none
             SelectType=select/cons_tres SelectTypeParameters=CR_CPU
             SlurmdParameters=config_overrides
             SchedulerParameters=batch_sched_delay=0,sched_interval=1
             StateSaveLocation={folder}/state SlurmdSpoolDir={folder}/spool
             SlurmctldPidFile={folder}/controller.pid SlurmdPidFile={folder}/node.pid"
        );
        let settings: String = settings
            .split_whitespace()
            .map(|setting| format!("{setting}\n"))
            .collect();
        let node = "NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4\n\
                    PartitionName=main Nodes=ALL Default=YES State=UP\n";
        fs::write(self.settings(), settings + node).unwrap();
        // The plugin for cgroups version 1 is only loaded. Version 2 would ask systemd for a
        // cgroup.
        let folder = self.folder.path();
        fs::write(folder.join("cgroup.conf"), "CgroupPlugin=cgroup/v1\n").unwrap();
        for name in ["state", "spool"] {
            fs::create_dir(folder.join(name)).unwrap();
        }
        controller_port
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

    fn query(&self, name: &str, args: &[&str]) -> String {
        run(self.tool(name).args(args), 0).stdout
    }

    fn queue(&self) -> String {
        self.query("squeue", &["--noheader", "--array", "--format=%K=%t:%j %i"])
    }

    fn grader(&self, workspace: &Workspace, args: &str) -> Command {
        let mut command = workspace.command(args);
        // A user's own filters must not hide the grader's jobs from it.
        command
            .env("SLURM_CONF", self.settings())
            .env("SQUEUE_STATES", "PD");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn wait_for(&self, what: &str, condition: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !condition() {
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

/// The daemons listen on the address of the host's name, and here they trust every caller. So they
/// must not be started unless that address is a loopback one.
fn check_host_is_loopback() -> Result<(), String> {
    let uname = rustix::system::uname();
    let host = uname.nodename().to_string_lossy();
    let is_private = |address: SocketAddr| address.is_ipv6() || address.ip().is_loopback();
    let addresses = (&*host, 0).to_socket_addrs();
    if addresses.is_ok_and(|mut addresses| addresses.all(is_private)) {
        return Ok(());
    }
    Err(format!("the name {host} does not lead to loopback alone"))
}

/// Lists the hidden files and folders that a run left in the workspace.
fn leftovers(workspace: &Workspace) -> Vec<String> {
    let names = fs::read_dir(&workspace.root)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    names.filter(|name| name.starts_with('.')).collect()
}

#[test]
fn a_shard_that_is_cancelled_midway_runs_again() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let mut workspace = class();
    // This is the second submission in order, so it goes to the second shard.
    workspace.write("submissions/bo/double", "#!/bin/sh\nsleep 2; echo 41\n");
    let awkward = workspace.sibling("it's 100%a $HOME");
    fs::rename(&workspace.root, &awkward).unwrap();
    workspace.root = awkward;
    let args = r#"run --slurm 3 --sbatch "--job-name='week 1' --time=5" --format json"#;
    let grader = cluster.grader(&workspace, args).spawn().unwrap();
    let running = || {
        cluster
            .queue()
            .lines()
            .find_map(|line| line.strip_prefix("2=R:week 1 ").map(String::from))
    };
    cluster.wait_for("the second shard", || running().is_some());
    let job = running().unwrap();
    std::thread::sleep(Duration::from_millis(500));
    cluster.query("scancel", &[&job]);
    let output = grader.wait_with_output().unwrap();
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{stderr}");
    assert_contains(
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
        without_measurements(serde_json::from_slice(&output.stdout).unwrap()),
        without_measurements(workspace.json("run", 0))
    );
    assert_eq!(leftovers(&workspace), [""; 0]);
}

#[test]
fn an_interrupt_cancels_the_graders_jobs_and_no_others() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let workspace = class();
    cluster.query(
        "sbatch",
        &[
            "--hold",
            "--job-name=other",
            "--output=/dev/null",
            "--wrap=true",
        ],
    );
    workspace.write("submissions/ada/double", "#!/bin/sh\nsleep 6\n");
    // One job takes the whole node, so the other waits.
    let mut grader = cluster
        .grader(&workspace, "--slurm 2 -j 4")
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
        cluster.query(
            "squeue",
            &["--noheader", "--states=all", "--format=%j=%t", "--sort=j"]
        ),
        "grader=CA\ngrader=CA\nother=PD\n"
    );
    assert_eq!(leftovers(&workspace), [""; 0]);

    let refused = |options: &str| {
        run(
            &mut cluster.grader(&workspace, &format!("--slurm 2 --sbatch {options}")),
            2,
        )
        .stderr
    };
    assert_contains(refused("--partition=absent"), &["sbatch failed", "absent"]);
    assert_contains(refused("--array=1-9"), &["cannot take --array"]);
}

#[test]
fn a_shard_that_always_fails_ends_the_run_with_its_message() {
    let Some(cluster) = Cluster::start() else {
        return;
    };
    let workspace = class();
    // The nodes get an environment in which no grader can start.
    let args = "--slurm 1 --sbatch=--export=ALL,LD_TRACE_LOADED_OBJECTS=1";
    assert_contains(
        run(&mut cluster.grader(&workspace, args), 2).stderr,
        &["shard 1/1 failed 3 times", ".so"],
    );
    assert_eq!(leftovers(&workspace), [""; 0]);
}
