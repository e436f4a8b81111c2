use anyhow::{Context as _, Result};
use ovalis::Point;
use ovalis_keys::Reader;

use crate::context::Context;
use crate::input::Input;
use crate::options::CurveName;
use crate::output::{BinaryOutput, Content};

/// Compute with points, in SEC 1 form; 00 is the neutral point
#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    operation: Operation,
    /// The curve: a name, an OID or a parameter file
    #[arg(long, global = true, value_name = "C")]
    curve: Option<CurveName>,
    /// Compress the result
    #[arg(long, global = true)]
    compressed: bool,
    #[command(flatten)]
    output: BinaryOutput,
}

#[derive(clap::Subcommand)]
enum Operation {
    /// Multiply a point by a scalar
    #[command(after_help = "Example:\n  ovalis point mul --curve P-256 hex:02")]
    Mul {
        /// A big-endian number, which need not be below the order
        scalar: Input,
        /// The point [default: the generator]
        point: Option<Input>,
    },
    /// Add two points
    #[command(after_help = "Example:\n  ovalis point add --curve P-256 first.bin second.bin")]
    Add {
        /// A point
        #[arg(value_name = "POINT")]
        first: Input,
        /// Another
        #[arg(value_name = "POINT")]
        second: Input,
    },
    /// Negate a point
    #[command(after_help = "Example:\n  ovalis point neg --curve P-256 first.bin")]
    Neg {
        /// The point
        point: Input,
    },
}

pub fn run(arguments: Arguments, context: &Context) -> Result<()> {
    let curve = arguments.curve.context("a point needs its curve; give it with --curve")?.load()?;
    let read = |point: &Input| context.parse(point, Some(&curve), Reader::point);
    let result = match &arguments.operation {
        Operation::Mul { scalar, point } => {
            let scalar = context.parse(scalar, Some(&curve), Reader::scalar)?;
            match point {
                Some(point) => {
                    context.parse(point, Some(&curve), Reader::peer_point)?.mul(&scalar)?
                }
                None => Point::mul_generator(curve, &scalar)?,
            }
        }
        Operation::Add { first, second } => read(first)?.add(&read(second)?)?,
        Operation::Neg { point } => read(point)?.neg()?,
    };
    let bytes = if arguments.compressed { result.to_sec1_compressed()? } else { result.to_sec1() };
    // A multiple of the generator is a public key. Any other result may be a shared secret.
    let is_public = matches!(arguments.operation, Operation::Mul { point: None, .. });
    arguments.output.bytes(&bytes, if is_public { Content::Ordinary } else { Content::Secret })
}
