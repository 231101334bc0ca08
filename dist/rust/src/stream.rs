use crate::error::check;
use crate::{sys, Device, Result};
use std::ptr;
use std::time::Duration;

handle!(
    /// A queue of work. Wherever one is optional, `None` means the default stream.
    Stream, cudajit_stream, cudajit_stream_release
);
handle!(
    /// A point in a stream's work.
    Event, cudajit_event, cudajit_event_release
);
handle!(
    /// Recorded launches.
    Graph, cudajit_graph, cudajit_graph_release
);

pub(crate) fn raw(stream: Option<&Stream>) -> *mut sys::cudajit_stream {
    stream.map_or(ptr::null_mut(), Stream::as_raw)
}

impl Device {
    pub fn stream(&self) -> Result<Stream> {
        ask!(cudajit_stream_create(self.0)).map(Stream)
    }

    /// A GPU prefers the stream with the lower number.
    pub fn stream_with_priority(&self, priority: i32) -> Result<Stream> {
        let desc = descriptor!(cudajit_stream_desc { priority: priority });
        ask!(cudajit_stream_create_with(self.0, &desc)).map(Stream)
    }

    /// Records a new event after the work that is on the stream now.
    pub fn event(&self, stream: Option<&Stream>) -> Result<Event> {
        let event = Event(ask!(cudajit_event_create(self.0))?);
        event.record(stream).map(|()| event)
    }
}

impl Stream {
    pub fn synchronize(&self) -> Result<()> {
        check(unsafe { sys::cudajit_stream_synchronize(self.0) })
    }

    pub fn is_done(&self) -> Result<bool> {
        ask!(cudajit_stream_query(self.0)).map(|done| done != 0)
    }

    /// Makes later work on the stream wait for the event.
    pub fn wait(&self, event: &Event) -> Result<()> {
        check(unsafe { sys::cudajit_stream_wait(self.0, event.0) })
    }

    /// Records the launches that `work` gives this stream, and does not run them.
    pub fn capture(&self, work: impl FnOnce() -> Result<()>) -> Result<Graph> {
        check(unsafe { sys::cudajit_capture_begin(self.0) })?;
        let outcome = work();
        let graph = ask!(cudajit_capture_end(self.0)).map(Graph);
        outcome.and(graph)
    }
}

impl Event {
    pub fn record(&self, stream: Option<&Stream>) -> Result<()> {
        check(unsafe { sys::cudajit_event_record(self.0, raw(stream)) })
    }

    pub fn synchronize(&self) -> Result<()> {
        check(unsafe { sys::cudajit_event_synchronize(self.0) })
    }

    pub fn is_done(&self) -> Result<bool> {
        ask!(cudajit_event_query(self.0)).map(|done| done != 0)
    }

    /// Waits for both events. The time is zero if `start` is the later one.
    pub fn since(&self, start: &Event) -> Result<Duration> {
        let milliseconds: f64 = ask!(cudajit_event_elapsed(start.0, self.0))?;
        Ok(Duration::from_secs_f64(milliseconds.max(0.0) / 1000.0))
    }
}

impl Graph {
    /// # Safety
    /// The rules of [`Kernel::launch`](crate::Kernel::launch) hold for each recorded launch. In
    /// particular, its buffers must still exist.
    pub unsafe fn launch(&self, stream: Option<&Stream>) -> Result<()> {
        check(unsafe { sys::cudajit_graph_launch(self.0, raw(stream)) })
    }
}
