//! Real readers, through PC/SC.

mod library;

use std::ffi::CString;

use crate::{Buffer, Error, Protocol, Reader, Result};
use library::{Card, Context};

/// The system's PC/SC service.
pub struct Pcsc(Context);

/// A reader, and what is in it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// The reader's name.
    pub name: String,
    /// Whether it holds a card.
    pub has_card: bool,
    /// The card's answer to reset, unless it is mute or another program has it.
    pub atr: Option<Vec<u8>>,
    exact_name: CString,
}

impl Pcsc {
    /// Loads the system's library, or says what to install.
    pub fn load() -> Result<Self> {
        Context::establish().map(Self)
    }

    /// Every reader. No card is sent a command.
    pub fn readers(&self) -> Result<Vec<Slot>> {
        let names = self.0.reader_names()?;
        let names = names.split(|&byte| byte == 0).filter(|name| !name.is_empty());
        let slot = |exact_name: CString| {
            let atr = self.0.connect(&exact_name, false).and_then(|card| {
                let atr = self.0.atr(&card);
                self.0.disconnect(card);
                atr
            });
            let has_card = !matches!(atr, Err(Error::NoCard));
            Slot { name: exact_name.to_string_lossy().into(), has_card, atr: atr.ok(), exact_name }
        };
        Ok(names.flat_map(CString::new).map(slot).collect())
    }

    /// Connects to a card, and locks other programs out of it. `name` is the reader's name or a
    /// part of it. Without a name, exactly one reader must have a card. If several readers fit,
    /// that is an error.
    pub fn connect(self, name: Option<&str>) -> Result<PcscReader> {
        let slot = choose(self.readers()?, name)?;
        let mut reader = PcscReader { context: self.0, slot, card: None };
        reader.reconnect()?;
        Ok(reader)
    }
}

fn choose(mut slots: Vec<Slot>, name: Option<&str>) -> Result<Slot> {
    let list = |slots: &[Slot]| slots.iter().map(|s| &*s.name).collect::<Vec<_>>().join("; ");
    if slots.is_empty() {
        return Err(Error::Platform(
            "there is no reader; connect one, or use the simulator".into(),
        ));
    }
    if let Some(name) = name {
        let (all, is_exact) = (list(&slots), slots.iter().any(|slot| slot.name == name));
        let has_part = |slot: &Slot| slot.name.to_lowercase().contains(&name.to_lowercase());
        slots.retain(|slot| if is_exact { slot.name == name } else { has_part(slot) });
        if slots.is_empty() {
            return Err(Error::Platform(format!("no reader is called '{name}'; there are: {all}")));
        }
    }
    slots.retain(|slot| slot.has_card);
    if slots.len() > 1 {
        return Err(Error::Platform(format!("name one of these readers: {}", list(&slots))));
    }
    slots.pop().ok_or(Error::NoCard)
}

/// A card in a PC/SC reader. Dropping it resets the card.
pub struct PcscReader {
    context: Context,
    slot: Slot,
    card: Option<Card>,
}

impl PcscReader {
    fn disconnect(&mut self) {
        if let Some(card) = self.card.take() {
            self.context.disconnect(card);
        }
    }
}

impl Reader for PcscReader {
    fn name(&self) -> &str {
        &self.slot.name
    }

    fn atr(&self) -> &[u8] {
        self.slot.atr.as_deref().unwrap_or_default()
    }

    fn protocol(&self) -> Protocol {
        if self.card.as_ref().is_some_and(Card::is_t0) { Protocol::T0 } else { Protocol::T1 }
    }

    fn transmit(&mut self, apdu: &[u8]) -> Result<Buffer> {
        let reply = self.context.transmit(self.card.as_ref().ok_or(Error::NoCard)?, apdu)?;
        // Some drivers report a card that left in mid-command as an empty reply.
        if reply.is_empty() { Err(Error::Interrupted) } else { Ok(reply) }
    }

    fn reconnect(&mut self) -> Result<()> {
        self.disconnect();
        let card = self.card.insert(self.context.connect(&self.slot.exact_name, true)?);
        self.slot.atr = Some(self.context.atr(card)?);
        Ok(())
    }
}

impl Drop for PcscReader {
    fn drop(&mut self) {
        self.disconnect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_is_chosen_only_when_there_is_no_doubt() {
        let slot = |(name, has_card): (&str, bool)| Slot {
            name: name.into(),
            has_card,
            atr: None,
            exact_name: CString::default(),
        };
        let slots = [("ACS", true), ("ACS contactless", true), ("Omnikey", false)].map(slot);
        let chosen = |name| match choose(slots.to_vec(), name) {
            Ok(slot) => slot.name,
            Err(error) => error.to_string(),
        };
        assert_eq!(chosen(Some("ACS")), "ACS");
        assert_eq!(chosen(Some("CONTACT")), "ACS contactless");
        assert_eq!(chosen(None), "name one of these readers: ACS; ACS contactless");
        assert_eq!(chosen(Some("omni")), "there is no card in the reader");
        assert!(chosen(Some("x")).starts_with("no reader is called 'x'"));
        assert_eq!(choose(slots[1..].to_vec(), None).unwrap().name, "ACS contactless");
    }
}
