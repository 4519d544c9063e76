mod campaigns;
mod opening;
