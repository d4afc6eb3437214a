//! Which parts of the window are on show.

/// A window that is narrower than so many points has no side panels until it is asked for them.
const ROOMY: f32 = 960.0;

#[derive(Default)]
pub struct Layout {
    /// Nothing but the picture, and any error.
    pub is_bare: bool,
    pub shows_help: bool,
    wants_panels: Option<bool>,
    has_panels: bool,
}

impl Layout {
    pub fn toggle_panels(&mut self) {
        self.wants_panels = Some(!self.has_panels);
    }

    /// Returns whether a window of this `width` shows its side panels.
    pub fn fit(&mut self, width: f32) -> bool {
        self.has_panels = self.wants_panels.unwrap_or(width >= ROOMY);
        self.has_panels && !self.is_bare
    }
}
