// loopcheck: deny geolocation
navigator.geolocation.getCurrentPosition(() => console.log('found'), (error) => console.log(error.code));
