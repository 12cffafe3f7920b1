//! Outlook's `.msg`: a compound file with a folder for each message, recipient and attachment.
//!
//! The crates that read it whole ignore code pages, or mix the recipients and attachments of an
//! attached message with those of the one around it. So the few properties that matter are looked
//! up here, by the numbers that [MS-OXPROPS] gives them.

mod properties;

use crate::message::{self, Body, Message, Person, UniqueKeys};
use crate::{mime, misnamed};
use anole_sdk::{Code, Document, Error, Part, Result};
use mail_parser::MessageParser;
use properties::{Container, Properties};

pub const SIGNATURE: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// Attached messages may nest as deeply as the host lets files nest.
const MAX_DEPTH: usize = 6;

const CLASS: u16 = 0x001A;
const SUBJECT: u16 = 0x0037;
const INTERNET_HEADERS: u16 = 0x007D;
const TEXT_BODY: u16 = 0x1000;
const RTF_BODY: u16 = 0x1009;
const RECIPIENT_TYPE: u16 = 0x0C15;
const ATTACHMENT_DATA: u16 = 0x3701;
const MEDIA_TYPE: u16 = 0x370E;
// In each of these lists, the first property that is there counts.
const DATE: &[u16] = &[0x0039, 0x0E06, 0x3007];
const SENDER_NAME: &[u16] = &[0x0042, 0x0C1A];
const SENDER_ADDRESS: &[u16] = &[0x5D02, 0x0065, 0x5D01, 0x0C1F];
const RECIPIENT_NAME: &[u16] = &[0x3001];
const RECIPIENT_ADDRESS: &[u16] = &[0x39FE, 0x3003];
const ATTACHMENT_NAME: &[u16] = &[0x3707, 0x3704, 0x3001];

pub fn is_message(data: &[u8]) -> bool {
    Container::open(data).is_ok_and(|file| file.is_message())
}

pub fn read(data: &[u8]) -> Result<Vec<Document>> {
    let file = Container::open(data)?;
    if !file.is_message() {
        return Err(misnamed::refuse(data, "an Outlook message"));
    }
    read_message(&file.message()?, 0)
}

fn read_message(properties: &Properties, depth: usize) -> Result<Vec<Document>> {
    if depth > MAX_DEPTH {
        let reason = format!("it lies over {MAX_DEPTH} messages deep; save it by itself");
        return Err(Error::new(Code::TooLarge, reason));
    }
    let mut message = read_envelope(properties)?;
    let mut keys = UniqueKeys::default();
    let mut inner_documents = Vec::new();
    for attachment in properties.attachments()? {
        let Some(inner) = attachment.attached_message(ATTACHMENT_DATA)? else {
            message.attachments.push(read_attachment(&attachment)?);
            continue;
        };
        let name = keys.unique(message::name_from_subject(&inner.text(&[SUBJECT])?, ".msg"));
        match read_message(&inner, depth + 1) {
            Ok(documents) => inner_documents.extend(nest_under(&name, documents, &mut keys)),
            Err(error) => message.attachments.push(Part { name, error: Some(error), ..Part::default() }),
        }
    }
    let class = properties.text(&[CLASS])?.to_lowercase();
    let has_rights_management = message.attachments.iter().any(|part| part.name.ends_with(".rpmsg"));
    if class.ends_with(".smime") || has_rights_management {
        return Err(message::encrypted());
    }
    message.body = if class.ends_with(".multipartsigned") && message.attachments.len() == 1 {
        // Outlook keeps a signed message's content as it came, in its only attachment.
        Body::Other(".eml", message.attachments.remove(0).data)
    } else {
        read_body(properties, &mut message.warnings)?
    };
    let mut documents = message.into_documents();
    documents.append(&mut inner_documents);
    Ok(documents)
}

/// Gives the documents of an attached message the keys that they would have if it were a part.
fn nest_under(name: &str, mut documents: Vec<Document>, keys: &mut UniqueKeys) -> Vec<Document> {
    documents[0].key = name.into();
    for document in &mut documents[1..] {
        let named_part = document.part.as_mut().filter(|part| !part.name.is_empty());
        if let Some(part) = named_part {
            if document.key.is_empty() {
                document.key = part.name.clone();
            }
            part.name = format!("{name}/{}", part.name);
        }
        document.key = keys.unique(format!("{name}#{}", document.key));
    }
    documents
}

fn read_envelope(properties: &Properties) -> Result<Message> {
    // A message that came from outside still has its header, which alone tells the sender's time zone.
    let headers = properties.text(&[INTERNET_HEADERS])?;
    let headers = MessageParser::new().parse_headers(&headers);
    let headers = headers.map(|parsed| mime::read_headers(&parsed)).unwrap_or_default();
    let mut sender = read_person(properties, SENDER_NAME, SENDER_ADDRESS)?;
    if sender.address.is_empty() {
        sender = headers.from.into_iter().next().unwrap_or(sender);
    }
    let mut message = Message {
        subject: properties.text(&[SUBJECT])?,
        date: headers.date.or_else(|| properties.time(DATE)),
        from: vec![sender],
        ..Message::default()
    };
    for recipient in properties.recipients()? {
        // The low four bits are 1 for To, 2 for Cc and 3 for Bcc. The others are flags.
        let field = match recipient.integer(RECIPIENT_TYPE).unwrap_or_default() & 0xF {
            2 => &mut message.cc,
            3 => &mut message.bcc,
            _ => &mut message.to,
        };
        field.push(read_person(&recipient, RECIPIENT_NAME, RECIPIENT_ADDRESS)?);
    }
    Ok(message)
}

fn read_person(properties: &Properties, name: &[u16], addresses: &[u16]) -> Result<Person> {
    let name = properties.text(name)?.trim_matches('\'').into();
    for &id in addresses {
        // Exchange's own addresses, such as "/O=ACME/CN=ANA", mean nothing to a user.
        let address = properties.text(&[id])?;
        if address.contains('@') && !address.starts_with('/') {
            return Ok(Person { name, address });
        }
    }
    Ok(Person { name, address: String::new() })
}

fn read_body(properties: &Properties, warnings: &mut Vec<String>) -> Result<Body> {
    let body = Body::choose(properties.text(&[TEXT_BODY])?, properties.html()?);
    warnings.append(&mut properties.take_warnings());
    if !matches!(body, Body::Empty) {
        return Ok(body);
    }
    // The library panics on a stream that is shorter than its header.
    const RTF_HEADER: usize = 16;
    let compressed = properties.bytes(RTF_BODY)?.filter(|bytes| bytes.len() > RTF_HEADER);
    let Some(compressed) = compressed else { return Ok(body) };
    match compressed_rtf::decompress_rtf(&compressed) {
        // The library returns each byte as a character.
        Ok(rtf) => Ok(Body::Other(".rtf", rtf.chars().map(|c| c as u8).collect())),
        Err(error) => {
            warnings.push(format!("the body is damaged, and was left out ({error})"));
            Ok(body)
        }
    }
}

fn read_attachment(attachment: &Properties) -> Result<Part> {
    let data = attachment.bytes(ATTACHMENT_DATA)?;
    let given_name = attachment.text(ATTACHMENT_NAME)?;
    let media_type = attachment.text(&[MEDIA_TYPE])?;
    let name = message::attachment_name(&given_name, &media_type, data.as_deref().unwrap_or_default());
    Ok(match data {
        Some(data) => Part::new(name, data),
        None => {
            let reason = "it is a link or an embedded object, and no file; save it by itself";
            Part { error: Some(Error::new(Code::Unsupported, reason)), ..Part::new(name, []) }
        }
    })
}
