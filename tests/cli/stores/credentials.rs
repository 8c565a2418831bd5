//! Where credentials come from. Every address that they could be asked for at is the test's own.

use super::proxy::{Action, Proxy};
use super::{Store, server};

const NO_KEYS: &str = "unset AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY";

#[test]
fn with_no_credentials_nobody_is_asked() {
    let t = Store::on("127.0.0.1:0");
    t.proxy.set_rule(|_| Action::HangUp);
    // A request for any host but loopback, as for the usual metadata service, would come here too.
    let catch_all = format!("export http_proxy=http://{0} https_proxy=http://{0}", t.proxy.address);
    for command in ["decrypt $S/a.xtk", "encrypt key -o $S/a.xtk", "list $S", "backup --init . $S"]
    {
        t.sh(&format!("{NO_KEYS}; {catch_all}; xtink {command}"))
            .fails(1, "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY");
    }
    t.sh(&format!("unset AWS_ACCESS_KEY_ID; {catch_all}; xtink list $S"))
        .fails(1, "AWS_ACCESS_KEY_ID is not");
    assert_eq!(t.proxy.requests().len(), 0);
}

#[test]
fn a_metadata_service_is_asked_if_a_variable_names_it() {
    let t = Store::on("127.0.0.1:0");
    t.proxy.set_rule(|_| Action::error(404, "NoSuchKey", ""));
    let service = Proxy::start("127.0.0.1:0");
    service.set_rule(|request| {
        let credentials = serde_json::json!({
            "AccessKeyId": "borrowed",
            "SecretAccessKey": "hush",
            "Token": "t0ken",
            "Expiration": "2999-01-01T00:00:00Z",
        });
        if request.has("/a-role ") {
            return Action::reply(200, "", &credentials.to_string());
        }
        Action::reply(200, "", "a-role")
    });
    let script = format!(
        "{NO_KEYS}; export http_proxy=http://{0} AWS_EC2_METADATA_SERVICE_ENDPOINT=http://{0}/
         xtink decrypt $S/a.xtk -o -",
        service.address
    );
    t.sh(&script).fails(1, "no such object");
    assert_eq!(t.proxy.count(|it| it.has("Credential=borrowed/") && it.has(": t0ken\r\n")), 1);

    // What the service lacks is not what the store lacks.
    service.set_rule(|_| Action::error(404, "NoSuchKey", ""));
    t.sh(&script.replace("decrypt $S/a.xtk -o -", "encrypt key -o $S/a.xtk"))
        .fails(1, "can't get credentials");
}

#[test]
#[ignore = "needs SeaweedFS, rclone and curl"]
fn wrong_credentials_are_named_and_never_shown() {
    let t = Store::new();
    for (variable, message) in [
        ("AWS_ACCESS_KEY_ID", "check AWS_ACCESS_KEY_ID"),
        ("AWS_SECRET_ACCESS_KEY", "check AWS_SECRET_ACCESS_KEY"),
        ("AWS_SESSION_TOKEN", "the store answered 4"),
    ] {
        for command in ["decrypt $S/a.xtk -o -", "encrypt -f key -o $S/a.xtk", "list $S"] {
            let run = t.sh(&format!("{variable}=hush xtink {command}")).fails(1, message);
            assert!(!run.stderr.contains("hush") && !run.stderr.contains(server::SECRET));
        }
    }
    let run = t.sh("xtink list s3://me:hush@bucket/a").fails(1, "s3://BUCKET/KEY");
    assert!(!run.stderr.contains("hush"));

    // As a file of variables from Windows leaves them.
    t.sh("AWS_SECRET_ACCESS_KEY=$(printf '%s\\r' $AWS_SECRET_ACCESS_KEY) xtink encrypt key -o $S/")
        .ok();
}
