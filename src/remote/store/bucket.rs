//! The client for one bucket.

use std::collections::BTreeMap;
use std::env;
use std::io::ErrorKind;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock};

use object_store::aws::{AmazonS3, AmazonS3Builder, AwsAuthorizer, AwsCredential};
use object_store::client::{HttpRequest, HttpRequestBody};
use object_store::path::Path as Key;
use object_store::{ClientOptions, HeaderMap, HeaderValue, RetryConfig};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::http::request::Parts;
use ureq::http::{HeaderName, Request};

use super::settings::{Settings, is_plain_name};
use super::transport::{Transport, call};
use crate::remote::retry::RequestError;
use crate::sync::lock;

/// What is escaped in a key: all but the slash and RFC 3986's unreserved characters.
const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The buckets that have been named, so that their objects share connections and credentials.
static BUCKETS: Mutex<BTreeMap<String, Arc<Bucket>>> = Mutex::new(BTreeMap::new());

static ON_DELAY: OnceLock<fn(&str, &str)> = OnceLock::new();

/// Sets whom to tell a bucket's name and the cause, when a request is held up by retries.
pub fn on_delay(tell: fn(&str, &str)) {
    _ = ON_DELAY.set(tell);
}

pub(super) struct Bucket {
    pub url: String,
    region: String,
    pub transport: Transport,
    client: AmazonS3,
    /// Makes more clients like that one.
    builder: AmazonS3Builder,
    /// Whether the store has said that it can't check a condition on a write.
    lacks_conditions: AtomicBool,
}

impl Bucket {
    /// This sends no request.
    pub(super) fn named(name: &str) -> Result<Arc<Self>, RequestError> {
        let mut buckets = lock(&BUCKETS);
        if !buckets.contains_key(name) {
            buckets.insert(name.into(), Arc::new(Self::new(name)?));
        }
        Ok(Arc::clone(&buckets[name]))
    }

    fn new(name: &str) -> Result<Self, RequestError> {
        if !is_plain_name(name) {
            return Err(RequestError::permanent("an object is named as s3://BUCKET/KEY"));
        }
        let variable = |name: &str| Some(env::var_os(name)?.to_string_lossy().into_owned());
        let Settings { region, endpoint, credentials } = Settings::new(variable)?;

        let transport = Transport::default();
        if let Some(&tell) = ON_DELAY.get() {
            let name = format!("s3://{name}");
            _ = transport.retries.on_delay.set(Box::new(move |cause| tell(&name, cause)));
        }
        let builder = credentials
            .with_endpoint(&endpoint)
            .with_region(&region)
            .with_bucket_name(name)
            .with_http_connector(transport.clone())
            .with_retry(RetryConfig { max_retries: 0, ..RetryConfig::default() })
            .with_disable_bulk_delete(true);
        let client = build(builder.clone())?;
        Ok(Self {
            url: format!("{endpoint}/{name}"),
            region,
            transport,
            builder: builder.with_credentials(client.credentials().clone()),
            client,
            lacks_conditions: false.into(),
        })
    }

    /// The client, once it has credentials. A failure to get them is not taken for the store's.
    pub(super) fn client(&self) -> Result<&AmazonS3, RequestError> {
        self.credential()?;
        Ok(&self.client)
    }

    fn credential(&self) -> Result<Arc<AwsCredential>, RequestError> {
        call(self.client.credentials().get_credential())
            .map_err(|error| RequestError::permanent(format!("can't get credentials: {error}")))
    }

    /// Has `write` make an object, with a client that asks the store to check a `condition` first,
    /// if the store can.
    pub(super) fn write_if<T>(
        &self,
        condition: Option<(HeaderName, HeaderValue)>,
        write: impl Fn(&AmazonS3) -> Result<T, RequestError>,
    ) -> Result<T, RequestError> {
        let client = self.client()?;
        if condition.is_some() && !self.lacks_conditions.load(Relaxed) {
            // `object_store` has no other way to set a condition on the end of a multipart upload.
            let options =
                ClientOptions::new().with_default_headers(HeaderMap::from_iter(condition));
            match write(&build(self.builder.clone().with_client_options(options))?) {
                Err(error) if error.kind == ErrorKind::Unsupported => {}
                outcome => return outcome,
            }
            self.lacks_conditions.store(true, Relaxed);
        }
        write(client)
    }

    /// A signed request for an object.
    pub(super) fn signed_get(&self, key: &Key) -> Result<Parts, RequestError> {
        let url = format!("{}/{}", self.url, utf8_percent_encode(key.as_ref(), ESCAPED));
        let request = Request::get(url).body(HttpRequestBody::empty());
        let mut request: HttpRequest = request.map_err(ureq::Error::from)?;
        AwsAuthorizer::new(&*self.credential()?, "s3", &self.region)
            .try_authorize(&mut request, None)
            .map_err(|error| RequestError::permanent(error.to_string()))?;
        Ok(request.into_parts().0)
    }
}

fn build(builder: AmazonS3Builder) -> Result<AmazonS3, RequestError> {
    builder.build().map_err(|error| RequestError::permanent(error.to_string()))
}
