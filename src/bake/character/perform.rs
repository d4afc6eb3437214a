//! Reading a character, and giving it the actions of a set.

use std::path::Path;
use std::sync::Arc;

use super::body::Body;
use super::legs::Legs;
use super::upper::Upper;
use super::{Character, MANNEQUIN, levels, stance};
use crate::anim::figure::Figure;
use crate::anim::{ActionSet, Carriage, Rig};
use crate::error::{Error, Result, closest};
use crate::import::gltf::Model;
use crate::math::series::quantile;

impl Character {
    pub fn load(path: &Path, warnings: &mut Vec<String>) -> Result<Self> {
        if !Model::is_named(path) {
            let guess = closest(&path.file_name().unwrap_or_default().to_string_lossy(), [MANNEQUIN]);
            return Err(Error::new("this is not a character").in_file(path).mend(match guess {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("name a skinned .glb, .gltf or .fbx file, or `{MANNEQUIN}`"),
            }));
        }
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let model = Model::open(path)?;
        warnings.extend(model.warnings.iter().map(Error::to_string));
        Self::of(&model, &name).map_err(|error| error.in_file(path))
    }

    pub fn of(model: &Model, name: &str) -> Result<Self> {
        let (mut body, found, palette) = Body::read(model)?;
        let (rig, units) = stance::standardise(&mut body, &found)?;
        let figure = Figure {
            name: name.into(),
            credit: model.root.asset.copyright.clone().unwrap_or_default(),
            modelled_height: rig.height() * units,
            levels: levels::cut(body.into_mesh(), &rig),
            materials: palette.materials,
            textures: palette.textures,
        };
        Ok(Self { rig, figure: Arc::new(figure) })
    }

    pub fn perform(&self, set: &Arc<ActionSet>) -> ActionSet {
        let Rig { skeleton, roles, leg } = &self.rig;
        let shin = self.figure.levels[0].vertices.iter();
        let shin = shin.filter(|vertex| skeleton.carries(roles.legs[0].knee, vertex.joints[0].into()));
        let inside = quantile(shin.map(|vertex| leg.left_hip.x - vertex.position.x), 0.95);
        let (legs, upper) = (Legs::new(*leg, set, inside), Upper::new(self, set));
        ActionSet {
            name: set.name.clone(),
            synthetic: set.synthetic,
            credit: set.credit.clone(),
            rig: self.rig.clone(),
            figure: Some(self.figure.clone()),
            actor: Some(set.clone()),
            clips: set.clips.iter().map(|clip| legs.clip(clip, |acted| upper.pose(acted))).collect(),
            notes: set.notes.clone(),
            carriage: Carriage::default(),
        }
    }
}
