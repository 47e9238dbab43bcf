//! The one buffer that holds every mesh and every map that shaders gather from.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, Weak};

use foldhash::HashMap;
use rastrum_math::trace::{Resident, Shared};

use crate::GpuError;
use crate::gpu::Context;

const USAGE: wgpu::BufferUsages = wgpu::BufferUsages::STORAGE.union(wgpu::BufferUsages::COPY_SRC);

#[derive(Default)]
pub struct Heap {
    buffer: Option<wgpu::Buffer>,
    /// By the addresses of the owner and of the words. While the `Weak` lives, no other owner has that address.
    tables: HashMap<[usize; 2], Table>,
    /// The free words between tables.
    gaps: Vec<Range<u32>>,
    /// The first word after the last table.
    end: u32,
    pub uploaded: u64,
}

struct Table {
    owner: Weak<dyn Any + Send + Sync>,
    words: Range<u32>,
}

impl Heap {
    pub fn buffer(&mut self, context: &Context) -> &wgpu::Buffer {
        self.buffer.get_or_insert_with(|| filled_buffer(context, 4, None))
    }

    /// Frees the tables whose owners are gone.
    pub fn sweep(&mut self) {
        let before = self.tables.len();
        self.tables.retain(|_, table| table.owner.strong_count() > 0);
        if self.tables.len() == before {
            return;
        }

        let mut used: Vec<_> = self.tables.values().map(|table| table.words.clone()).collect();
        used.sort_unstable_by_key(|words| (words.start, words.end));
        self.gaps.clear();
        self.end = 0;
        for words in used {
            self.gaps.extend((self.end < words.start).then_some(self.end..words.start));
            self.end = self.end.max(words.end);
        }
    }

    /// Uploads a table, unless it is there already.
    pub fn place(&mut self, context: &Context, table: &Shared) -> Result<Resident, GpuError> {
        let start = table.words.as_ptr().addr();
        let addresses = start..start + size_of_val(table.words);
        let key = [Arc::as_ptr(&table.owner).addr(), start];
        if let Some(known) = self.tables.get(&key) {
            return Ok(Resident { addresses, place: known.words.start });
        }

        let place = self.allocate(context, table.words.len() as u64)?;
        context.queue.write_buffer(
            self.buffer(context),
            4 * u64::from(place),
            bytemuck::cast_slice(table.words),
        );
        self.uploaded += addresses.len() as u64;
        let words = place..place + table.words.len() as u32;
        self.tables.insert(key, Table { owner: Arc::downgrade(&table.owner), words });
        Ok(Resident { addresses, place })
    }

    /// The first gap that is large enough, or else the end.
    fn allocate(&mut self, context: &Context, words: u64) -> Result<u32, GpuError> {
        if let Some(gap) = self.gaps.iter_mut().find(|gap| gap.len() as u64 >= words) {
            gap.start += words as u32;
            return Ok(gap.start - words as u32);
        }

        let bytes = 4 * (u64::from(self.end) + words);
        GpuError::unless_within("the bytes of the meshes and shadow maps", bytes, context.largest_buffer)?;
        let old = self.buffer(context);
        if bytes > old.size() {
            let size = bytes.max(2 * old.size()).min(context.largest_buffer);
            self.buffer = Some(filled_buffer(context, size, Some(old)));
        }
        self.end += words as u32;
        Ok(self.end - words as u32)
    }
}

/// A buffer that starts with the bytes of `old`. It is cleared now: wgpu would clear it on first use, and could then
/// erase a table that another thread has just uploaded.
fn filled_buffer(context: &Context, size: u64, old: Option<&wgpu::Buffer>) -> wgpu::Buffer {
    let new = context.buffer(size, USAGE);
    let mut encoder = context.device.create_command_encoder(&Default::default());
    encoder.clear_buffer(&new, 0, None);
    if let Some(old) = old {
        encoder.copy_buffer_to_buffer(old, 0, &new, 0, old.size());
    }
    context.queue.submit([encoder.finish()]);
    new
}
