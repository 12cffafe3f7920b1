//! How a source asks the host for URLs.

use crate::wire::{failed, is_default, serialize_number};
use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::BTreeMap;

/// Fetches URLs through the host, which keeps to the origin in the user's address and adds the
/// user's token itself.
///
/// A plugin cannot wait for the host. So a fetch that has no response yet returns an error. Pass
/// it on with `?`: the host then fetches the URL and repeats the call, in which the fetch succeeds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Web {
    fetched: Vec<Response>,
    wanted: RefCell<Vec<Request>>,
}

/// An HTTP GET.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Request {
    pub url: String,
    #[serde(skip_serializing_if = "is_default")]
    pub headers: BTreeMap<String, String>,
    /// Asks the host to let this many seconds pass since its last request, up to 30.
    #[serde(skip_serializing_if = "is_default", serialize_with = "serialize_number")]
    pub delay: f64,
}

impl Request {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), ..Self::default() }
    }

    pub fn header(mut self, name: &str, value: &str) -> Self {
        self.headers.insert(name.into(), value.into());
        self
    }
}

/// The answer to a request, after any redirects.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Response {
    pub request: Request,
    /// Where the redirects ended, or where one would have left the origin.
    pub url: String,
    pub status: u16,
    /// The names of the headers are in lower case.
    pub headers: BTreeMap<String, String>,
    #[serde(skip)]
    pub body: Vec<u8>,
    /// Says why there is no response. [`Web::fetch`] returns it as its own error.
    pub error: Option<Error>,
}

impl Web {
    /// Returns a `Web` that has these responses.
    pub fn new(fetched: Vec<Response>) -> Self {
        Self { fetched, wanted: RefCell::default() }
    }

    /// Adds a response with the status 200, for a test.
    pub fn with(mut self, url: &str, body: impl Into<Vec<u8>>) -> Self {
        self.fetched.push(Response {
            request: Request::new(url),
            url: url.into(),
            status: 200,
            body: body.into(),
            ..Response::default()
        });
        self
    }

    /// Returns the body at a URL. Any status but 200 is an error.
    pub fn get(&self, url: &str) -> Result<&[u8]> {
        let response = self.fetch(Request::new(url))?;
        match response.status {
            200 => Ok(&response.body),
            status => Err(failed(format!("{url} answered with the status {status}"))),
        }
    }

    /// Returns the response to a request, whatever its status.
    pub fn fetch(&self, request: Request) -> Result<&Response> {
        let is_same =
            |other: &Request| other.url == request.url && other.headers == request.headers;
        let response = self.fetched.iter().find(|response| is_same(&response.request));
        let Some(response) = response else {
            self.wanted.borrow_mut().push(request);
            return Err(failed("the host has yet to fetch the URL"));
        };
        match &response.error {
            Some(error) => Err(error.clone()),
            None => Ok(response),
        }
    }

    /// Returns the requests that had no response.
    pub fn wanted(&self) -> Vec<Request> {
        self.wanted.borrow().clone()
    }
}
