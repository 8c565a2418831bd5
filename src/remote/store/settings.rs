//! Which store to use, and with what credentials, by the `AWS_` variables.

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as Setting};

use crate::remote::retry::RequestError;
use crate::remote::url::Url;

/// Each way to get credentials, in the order of preference, with the variables that it needs.
///
/// Given none of them, `object_store` would ask the usual address of a metadata service.
const SOURCES: [&[(&str, Setting)]; 5] = [
    &[
        ("AWS_ACCESS_KEY_ID", Setting::AccessKeyId),
        ("AWS_SECRET_ACCESS_KEY", Setting::SecretAccessKey),
    ],
    &[
        ("AWS_WEB_IDENTITY_TOKEN_FILE", Setting::WebIdentityTokenFile),
        ("AWS_ROLE_ARN", Setting::RoleArn),
    ],
    &[("AWS_CONTAINER_CREDENTIALS_RELATIVE_URI", Setting::ContainerCredentialsRelativeUri)],
    &[
        ("AWS_CONTAINER_CREDENTIALS_FULL_URI", Setting::ContainerCredentialsFullUri),
        ("AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE", Setting::ContainerAuthorizationTokenFile),
    ],
    &[("AWS_EC2_METADATA_SERVICE_ENDPOINT", Setting::MetadataEndpoint)],
];

/// What those may also use.
const OPTIONAL: [(&str, Setting); 3] = [
    ("AWS_SESSION_TOKEN", Setting::Token),
    ("AWS_ROLE_SESSION_NAME", Setting::RoleSessionName),
    ("AWS_ENDPOINT_URL_STS", Setting::StsEndpoint),
];

pub(super) struct Settings {
    pub region: String,
    /// With no slash at its end.
    pub endpoint: String,
    /// A builder that has been told only where credentials come from.
    pub credentials: AmazonS3Builder,
}

impl Settings {
    /// `variable` looks in the environment. No error shows a variable's value.
    pub(super) fn new(variable: impl Fn(&str) -> Option<String>) -> Result<Self, RequestError> {
        // A file of variables that was saved on Windows leaves a carriage return on each.
        let variable = |name: &str| {
            let value = variable(name)?.trim().to_owned();
            if value.is_empty() { None } else { Some(value) }
        };
        let first_set = |names: [&'static str; 2]| {
            names.into_iter().find_map(|name| Some((name, variable(name)?)))
        };

        let region = match first_set(["AWS_REGION", "AWS_DEFAULT_REGION"]) {
            None => "us-east-1".into(),
            Some((_, region)) if is_plain_name(&region) => region,
            Some((name, _)) => return Err(invalid(name, "the name of a region")),
        };
        let endpoint = match first_set(["AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"]) {
            None => format!("https://s3.{region}.amazonaws.com"),
            Some((name, endpoint)) => base_url(name, &endpoint)?,
        };
        Ok(Self { region, endpoint, credentials: credentials(variable)? })
    }
}

fn credentials(variable: impl Fn(&str) -> Option<String>) -> Result<AmazonS3Builder, RequestError> {
    let first_set = |source: &[(&'static str, Setting)]| {
        source.iter().map(|(name, _)| *name).find(|name| variable(name).is_some())
    };
    let chosen = SOURCES.into_iter().find_map(|source| Some((source, first_set(source)?)));
    let Some((source, present)) = chosen else {
        return Err(RequestError::permanent(
            "there are no credentials; set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and for a \
             store other than AWS, AWS_ENDPOINT_URL",
        ));
    };
    if let Some((absent, _)) = source.iter().find(|(name, _)| variable(name).is_none()) {
        return Err(RequestError::permanent(format!("{present} is set, and {absent} is not")));
    }

    let mut builder = AmazonS3Builder::new();
    for &(name, setting) in source.iter().chain(&OPTIONAL) {
        let Some(mut value) = variable(name) else { continue };
        // `object_store` panics on a value that a header can't hold.
        if value.contains(char::is_control) || !value.is_ascii() && !name.ends_with("_FILE") {
            return Err(invalid(name, "one line of ASCII"));
        }
        if matches!(setting, Setting::MetadataEndpoint | Setting::StsEndpoint) {
            value = base_url(name, &value)?;
        }
        builder = builder.with_config(setting, value);
    }
    Ok(builder)
}

/// Checks a URL that paths are added to, and takes the slash off its end.
fn base_url(name: &str, value: &str) -> Result<String, RequestError> {
    match Url::parse(value.as_bytes()) {
        Some(url) if url.authorization.is_none() && url.uri.query().is_none() => {
            Ok(url.uri.to_string().trim_end_matches('/').into())
        }
        _ => Err(invalid(name, "a URL like https://HOST or http://HOST:PORT")),
    }
}

/// Whether it can be the name of a region or a bucket.
pub(super) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_'))
}

fn invalid(name: &str, expected: &str) -> RequestError {
    RequestError::permanent(format!("{name} must be {expected}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEYS: &str = "AWS_ACCESS_KEY_ID=id;AWS_SECRET_ACCESS_KEY=hush";

    /// The endpoint or the message, under variables written as `NAME=VALUE;...`.
    fn outcome(environment: &str) -> String {
        let variable = |name: &str| {
            let mut pairs = environment.split(';').filter_map(|pair| pair.split_once('='));
            pairs.find(|pair| pair.0 == name).map(|pair| pair.1.into())
        };
        Settings::new(variable).map_or_else(|error| error.message, |settings| settings.endpoint)
    }

    #[test]
    fn the_endpoint_follows_from_the_variables() {
        for (environment, expected) in [
            ("AWS_ENDPOINT_URL=", "https://s3.us-east-1.amazonaws.com"),
            ("AWS_DEFAULT_REGION=a;AWS_REGION=b\r", "https://s3.b.amazonaws.com"),
            ("AWS_ENDPOINT_URL=HTTP://A.test:80/", "http://a.test"),
            ("AWS_ENDPOINT_URL=http://a.test;AWS_ENDPOINT_URL_S3=http://b:1/s3", "http://b:1/s3"),
            ("AWS_REGION=a.test/", "AWS_REGION must be the name of a region"),
        ] {
            assert_eq!(outcome(&format!("{KEYS};{environment}")), expected);
        }
    }

    #[test]
    fn what_is_missing_or_wrong_is_named_and_not_shown() {
        for (environment, start) in [
            ("AWS_PROFILE=p;AWS_SESSION_TOKEN=hush", "there are no credentials"),
            ("AWS_SECRET_ACCESS_KEY=hush", "AWS_SECRET_ACCESS_KEY is set, and AWS_ACCESS_KEY_ID"),
            ("AWS_ROLE_ARN=r", "AWS_ROLE_ARN is set, and AWS_WEB_IDENTITY_TOKEN_FILE is not"),
            (&format!("{KEYS};AWS_SESSION_TOKEN=hush\nx"), "AWS_SESSION_TOKEN must be one line"),
            (&format!("{KEYS};AWS_ENDPOINT_URL=a.test"), "AWS_ENDPOINT_URL must be a URL"),
            (&format!("{KEYS};AWS_ENDPOINT_URL=http://me:hush@a"), "AWS_ENDPOINT_URL must be"),
        ] {
            let message = outcome(environment);
            assert!(message.starts_with(start) && !message.contains("hush"), "{message}");
        }
    }
}
