//! A linked image, read from its ELF file.

use std::path::Path;

use anyhow::{Context, Result};
use object::elf::PT_LOAD;
use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian as LE, Object, ObjectSymbol};

pub struct Image {
    /// What goes into flash, in the order of its addresses.
    pub segments: Vec<Segment>,
    pub symbols: Vec<Symbol>,
}

pub struct Segment {
    pub stored_at: u32,
    pub runs_at: u32,
    pub bytes: Vec<u8>,
}

pub struct Symbol {
    pub name: String,
    pub address: u32,
    pub size: u32,
}

impl Image {
    pub fn read(path: &Path) -> Result<Self> {
        let context = || format!("cannot read the image {}", path.display());
        let file = std::fs::read(path).with_context(context)?;
        let elf = ElfFile32::<LE>::parse(&*file).with_context(context)?;

        let mut segments = Vec::new();
        for header in elf.elf_program_headers() {
            if header.p_type(LE) == PT_LOAD && header.p_filesz(LE) > 0 {
                let bytes = header.data(LE, &*file).ok().with_context(context)?.to_vec();
                let (stored_at, runs_at) = (header.p_paddr(LE), header.p_vaddr(LE));
                segments.push(Segment { stored_at, runs_at, bytes });
            }
        }
        segments.sort_by_key(|segment| segment.stored_at);
        let symbols = elf.symbols().filter(|symbol| !symbol.is_undefined()).map(|symbol| Symbol {
            name: format!("{:#}", rustc_demangle::demangle(symbol.name().unwrap_or_default())),
            address: symbol.address() as u32 & !1,
            size: symbol.size() as u32,
        });
        Ok(Self { segments, symbols: symbols.collect() })
    }

    #[cfg(test)]
    pub fn of_code(bytes: Vec<u8>) -> Self {
        let address = 0x0800_0000;
        Self {
            symbols: vec![Symbol { name: "start".into(), address, size: bytes.len() as u32 }],
            segments: vec![Segment { stored_at: address, runs_at: address, bytes }],
        }
    }

    /// The first address in flash, and the bytes from there to the last.
    pub fn flash(&self) -> (u32, Vec<u8>) {
        let base = self.segments.first().map_or(0, |segment| segment.stored_at);
        let mut bytes = Vec::new();
        for segment in &self.segments {
            bytes.resize((segment.stored_at - base) as usize, 0);
            bytes.extend(&segment.bytes);
        }
        (base, bytes)
    }

    pub fn flash_bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.bytes.len()).sum()
    }

    pub fn contains(&self, wanted: &[u8]) -> bool {
        let mut segments = self.segments.iter();
        segments.any(|segment| segment.bytes.windows(wanted.len()).any(|window| window == wanted))
    }

    pub fn address_of(&self, name: &str) -> Result<u32> {
        let symbol = self.symbols.iter().find(|symbol| symbol.name == name);
        Ok(symbol.with_context(|| format!("the image has no {name}"))?.address)
    }

    /// The function around an address.
    pub fn name_at(&self, address: u32) -> &str {
        let holds = |symbol: &&Symbol| address.wrapping_sub(symbol.address) < symbol.size;
        self.symbols.iter().find(holds).map_or("unnamed code", |symbol| &symbol.name)
    }
}
